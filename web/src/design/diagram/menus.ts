import type { Shape } from "bpmn-js/lib/model/Types";
import type { ContextPadEntries } from "diagram-js/lib/features/context-pad/ContextPadProvider";
import type { PopupMenuEntries } from "diagram-js/lib/features/popup-menu/PopupMenuProvider";
import type { Drawing } from "./drawing";
import { pieces, shapeOf } from "./pieces";
import { texts } from "./texts";

const afterTheLibrary = 500;

/** The server refuses these. */
const notRun = /script-task|rule-task|complex-gateway|ad-hoc|compensation-start|toggle-loop/;

const runnable = <Entries extends object>(entries: Entries) =>
  Object.fromEntries(Object.entries(entries).filter(([id]) => !notRun.test(id))) as Entries;

/** Offers an approver where bpmn-js offers a task that does nothing, and offers nothing that cannot run. */
export function adaptMenus(drawing: Drawing) {
  const approver = () => shapeOf(drawing, { ...pieces.approve, name: texts("pieces.approve") });
  drawing.get("contextPad").registerProvider(afterTheLibrary, {
    getContextPadEntries: (source) => (entries: ContextPadEntries) => {
      if (!entries["append.append-task"]) return entries;
      const task = {
        group: "model",
        className: "bpmn-icon-user-task",
        title: texts("appendApprover"),
        action: {
          click: () => drawing.get("autoPlace").append(source as Shape, approver()),
          dragstart: (event: Event) => drawing.get("create").start(event, approver(), { source }),
        },
      };
      return { ...entries, "append.append-task": task };
    },
  });
  drawing.get("popupMenu").registerProvider("bpmn-replace", afterTheLibrary, {
    getPopupMenuEntries: () => runnable<PopupMenuEntries>,
    getPopupMenuHeaderEntries: () => runnable,
  } as never);
}
