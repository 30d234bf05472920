import { attributeOf, descendantsOf, named, parse, print, spaces, type Tag } from "./xml";

const idOf = (flow: Tag) => attributeOf(flow, "id") ?? "";

/** A flow with no id is never drawn, and stays where it is. */
function flowsIn(file: Tag) {
  return descendantsOf(file).flatMap((parent) =>
    named(parent, spaces.bpmn, "sequenceFlow")
      .filter(idOf)
      .map((flow) => ({ parent, flow })),
  );
}

/** The ids of the flows of a file, in its order. */
export const flowIds = (xml: string) => flowsIn(parse(xml)).map(({ flow }) => idOf(flow));

/**
 * A branch tries its flows in the order of the file. bpmn-js cannot change that order, and loses it when a deletion is
 * undone. So it is kept here: each flow has the rank with which it first appeared, until two are swapped.
 */
export class FlowOrder {
  private readonly ranks = new Map<string, number>();

  constructor(original: string) {
    for (const id of flowIds(original)) this.rankOf(id);
  }

  swap(one: string, other: string) {
    const [first, second] = [this.rankOf(one), this.rankOf(other)];
    this.ranks.set(one, second).set(other, first);
  }

  /** Puts the flows that leave each element in order, in the places that they have in the file. */
  arrange(xml: string): string {
    const file = parse(xml);
    const flows = flowsIn(file);
    const bySource = new Map<string | undefined, { flow: Tag; rank: number }[]>();
    for (const { flow } of flows) {
      const source = attributeOf(flow, "sourceRef");
      const exits = bySource.get(source) ?? [];
      exits.push({ flow, rank: this.rankOf(idOf(flow)) });
      bySource.set(source, exits);
    }
    const wanted = new Map<Tag | string, Tag | undefined>();
    for (const exits of bySource.values()) {
      const ranked = exits.toSorted((one, other) => one.rank - other.rank);
      for (const [i, { flow }] of exits.entries()) wanted.set(flow, ranked[i]?.flow);
    }
    for (const parent of new Set(flows.map(({ parent }) => parent)))
      parent.content = parent.content.map((part) => wanted.get(part) ?? part);
    return print(file);
  }

  private rankOf(id: string) {
    const rank = this.ranks.get(id) ?? this.ranks.size;
    this.ranks.set(id, rank);
    return rank;
  }
}
