import type { Texts } from "./texts";

const spellings = { second: "PT#S", minute: "PT#M", hour: "PT#H", day: "P#D", week: "P#W", month: "P#M" } as const;

export type Unit = keyof typeof spellings;

export const units = Object.keys(spellings) as Unit[];

export const writeDuration = (count: number, unit: Unit) => spellings[unit].replace("#", String(count));

/** An ISO duration as a whole number of one unit, if that is what it is. */
export function readDuration(text: string): { count: number; unit: Unit } | undefined {
  const count = Number(String(text).match(/\d+/)?.[0]);
  const unit = units.find((candidate) => writeDuration(count, candidate) === text);
  return unit && { count, unit };
}

const parts =
  /^P(?:(?<month>\d+)M)?(?:(?<week>\d+)W)?(?:(?<day>\d+)D)?(?:T(?:(?<hour>\d+)H)?(?:(?<minute>\d+)M)?(?:(?<second>\d+)S)?)?$/;

/** A duration such as "2 days 1 hour", or else its text. */
export function durationWords(t: Texts, text: string): string {
  const counts = parts.exec(text)?.groups ?? {};
  const words = units
    .filter((unit) => counts[unit])
    .map((unit) => t(`time.length.${unit}`, { count: Number(counts[unit]) }));
  return words.reverse().join(" ") || text;
}
