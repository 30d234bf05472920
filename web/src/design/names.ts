export const processKey = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;

/** A new key for a process or a field. It is random, so that nothing that named a deleted one can come to mean it. */
export const freshKey = (stem: string) =>
  `${stem}_${Array.from(crypto.getRandomValues(new Uint8Array(5)), (byte) => (byte % 36).toString(36)).join("")}`;

/** A name as it is, or else with the first number that makes it differ from those taken. */
export function unusedName(name: string, taken: readonly (string | undefined)[]) {
  let unused = name;
  for (let number = 2; taken.includes(unused); number++) unused = `${name} ${number}`;
  return unused;
}
