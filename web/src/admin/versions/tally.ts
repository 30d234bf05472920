import { api, type Schemas } from "../../api/client";

type Moved = Schemas["Moved"];

/** Instances of which the report says the same. */
export interface Group {
  key: string;
  count: number;
  /** The first few. */
  members: [Moved, ...Moved[]];
}

/** All that is kept of the reports so far. It does not grow with the number of instances. */
export interface Tally {
  total: number;
  done: number;
  refused: number;
  stayed: number;
  groups: Group[];
  unmatched: Schemas["Unmatched"][];
  finished: boolean;
}

export const nothing: Tally = { total: 0, done: 0, refused: 0, stayed: 0, groups: [], unmatched: [], finished: false };

export const handled = ({ done, refused, stayed }: Tally) => done + refused + stayed;

const pageSize = 50;
const mostMembers = 20;

function keyOf({ done, refusal, changes = [] }: Moved) {
  const said = changes.map(({ kind, step, field }) => [kind, step?.node, field]);
  return JSON.stringify([done, refusal?.kind, refusal?.code, refusal?.params?.step, said]);
}

/** Joins two lists of steps. One is needed if either says so. */
export function mergeSteps(known: Schemas["Unmatched"][], found: Schemas["Unmatched"][]) {
  const steps = new Map(known.map((step) => [step.node, step]));
  for (const step of found) steps.set(step.node, { ...step, needed: step.needed || !!steps.get(step.node)?.needed });
  return [...steps.values()];
}

function add(tally: Tally, { items, unmatched, total = 0 }: Schemas["MoveReport"]): Tally {
  const groups = new Map(tally.groups.map((group) => [group.key, group]));
  for (const moved of items) {
    const key = keyOf(moved);
    const group = groups.get(key);
    if (!group) groups.set(key, { key, count: 1, members: [moved] });
    else {
      const members: Group["members"] = group.count < mostMembers ? [...group.members, moved] : group.members;
      groups.set(key, { key, count: group.count + 1, members });
    }
  }
  return {
    ...tally,
    total: tally.total || total,
    done: tally.done + items.filter(({ done }) => done).length,
    refused: tally.refused + items.filter(({ refusal }) => refusal).length,
    stayed: tally.stayed + items.filter(({ done, refusal }) => !done && !refusal).length,
    groups: [...groups.values()],
    unmatched: mergeSteps(tally.unmatched, unmatched),
  };
}

/** Moves, or tries to, a page at a time. When told to stop, it still waits for the page that is under way, so its count is true. */
export async function moveAll(move: Schemas["Move"], stop: AbortSignal, onProgress: (tally: Tally) => void) {
  const left = [...(move.instances ?? [])];
  let tally = { ...nothing, total: left.length };
  let after: string | undefined;
  while (!tally.finished && !stop.aborted) {
    const page = move.from ? { after, limit: pageSize } : { instances: left.splice(0, pageSize) };
    const report = await api.post("/instances/move", { body: { ...move, ...page } });
    after = report.next;
    tally = { ...add(tally, report), finished: !after && left.length === 0 };
    onProgress(tally);
  }
  return tally;
}
