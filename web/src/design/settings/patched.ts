/** A copy with some keys changed. A key that is given as undefined goes, and so has its default again. */
export function patched<T extends object>(value: T, patch: Partial<T>): T {
  return Object.fromEntries(Object.entries({ ...value, ...patch }).filter(([, item]) => item !== undefined)) as T;
}

/** An empty list or mapping is left out of a design. */
export const orNothing = <T extends object>(items: T) => (Object.keys(items).length > 0 ? items : undefined);

/** What edits some keys of a design. */
export interface Patching<T> {
  value: T;
  patch: (patch: Partial<T>) => void;
}
