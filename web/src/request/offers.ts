import type en from "../locales/everyone.en";
import type { Dossier, TaskOptions } from "./useRequest";

/** What a sheet asks about, and then sends. */
export type Command = keyof typeof en.done;
export type ActionName = keyof typeof en.action;

export interface Offer {
  name: ActionName;
  task?: TaskOptions;
}

/** The order in which actions are shown, the likeliest first. */
const order: ActionName[] = [
  "approve",
  "handle",
  "complete",
  "edit",
  "reject",
  "claim",
  "comment",
  "return",
  "transfer",
  "addSigner",
  "delegate",
  "removeSigner",
  "unclaim",
  "urge",
  "withdraw",
  "takeBack",
  "copy",
  "again",
  "cancel",
  "delete",
  "print",
  "manage",
];

/** The actions to show, out of those that the server offers. A manager's have a page of their own. */
export function offersOf({ request, tasks }: Dossier, own: TaskOptions | undefined, me: string): Offer[] {
  const { instance, actions } = request;
  const applicant = instance.starter === me;
  const offers = new Map<string, TaskOptions | undefined>([["print", undefined]]);
  const add = (name: ActionName, open: boolean) => open && offers.set(name, undefined);

  for (const name of ["comment", "copy"] as const) add(name, actions.includes(name) && instance.status !== "draft");
  for (const name of ["withdraw", "cancel"] as const) add(name, actions.includes(name) && instance.status !== "draft");
  add("urge", actions.includes("urge") && !own && !actions.includes("resubmit"));
  add("edit", actions.includes("submit") || actions.includes("resubmit"));
  add("delete", actions.includes("delete") && instance.status === "draft");
  add("again", applicant && !offers.has("edit") && instance.status !== "draft");
  add(
    "manage",
    ["suspend", "resume", "reopen"].some((name) => actions.includes(name)),
  );

  const taskOf = (options: TaskOptions) => tasks.find(({ id }) => id === options.task);
  for (const options of request.tasks) {
    if (options.actions.includes("takeBack")) offers.set("takeBack", options);
    if (options.actions.includes("removeSigner") && taskOf(options)?.seat?.addedBy === me)
      offers.set("removeSigner", options);
  }
  for (const name of own?.actions ?? []) {
    offers.set(name === "approve" && own && taskOf(own)?.seat?.kind === "handle" ? "handle" : name, own);
  }
  return order.filter((name) => offers.has(name)).map((name) => ({ name, task: offers.get(name) }));
}
