import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory";
import type ElementFactory from "bpmn-js/lib/features/modeling/ElementFactory";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type BpmnRules from "bpmn-js/lib/features/rules/BpmnRules";
import Modeler from "bpmn-js/lib/Modeler";
import type { Element, Moddle, Shape } from "bpmn-js/lib/model/Types";
import CommandStack from "diagram-js/lib/command/CommandStack";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type AutoPlace from "diagram-js/lib/features/auto-place/AutoPlace";
import type ContextPad from "diagram-js/lib/features/context-pad/ContextPad";
import type Create from "diagram-js/lib/features/create/Create";
import type EditorActions from "diagram-js/lib/features/editor-actions/EditorActions";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import type PopupMenu from "diagram-js/lib/features/popup-menu/PopupMenu";
import type Selection from "diagram-js/lib/features/selection/Selection";
import type SpaceTool from "diagram-js/lib/features/space-tool/SpaceTool";
import { keepExtensions } from "./copying";
import { adaptMenus } from "./menus";
import { translate } from "./texts";
import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-codes.css";

export type Drawing = Modeler<{
  autoPlace: AutoPlace;
  bpmnFactory: BpmnFactory;
  bpmnRules: BpmnRules;
  canvas: Canvas;
  commandStack: CommandStack;
  contextPad: ContextPad;
  create: Create;
  editorActions: EditorActions;
  elementFactory: ElementFactory;
  elementRegistry: ElementRegistry;
  moddle: Moddle;
  modeling: Modeling;
  overlays: Overlays;
  popupMenu: PopupMenu;
  selection: Selection;
  spaceTool: SpaceTool;
}>;

/** Commands with one id are undone together. What is typed into a text box without leaving it gets one id. */
class History extends CommandStack {
  private lastId = 0;
  private lastBox?: globalThis.Element | null;

  _createId() {
    const box = document.querySelector("textarea:focus, input:focus:not([type=checkbox], [type=radio])");
    if (!box || box !== this.lastBox) this.lastId++;
    this.lastBox = box;
    return this.lastId;
  }
}

const off = ["value", null];

const overrides = {
  commandStack: ["type", History],
  translate: ["value", translate],
  paletteProvider: off,
  // Their icons have inline styles, which the content security policy refuses.
  alignElementsContextPadProvider: off,
  alignElementsMenuProvider: off,
  distributeElementsMenuProvider: off,
};

/** bpmn-js's modeler, as this console wants it. */
export function newDrawing(container: HTMLElement): Drawing {
  const fontFamily = getComputedStyle(document.body).fontFamily;
  const drawing: Drawing = new Modeler({
    container,
    additionalModules: [overrides],
    bpmnRenderer: { defaultStrokeColor: "#646a73", defaultLabelColor: "#1f2329" },
    textRenderer: { defaultStyle: { fontFamily, fontSize: 13 }, externalStyle: { fontFamily, fontSize: 12 } },
  });
  drawing.get("commandStack").register("together", {
    preExecute: ({ changes }: { changes: () => void }) => changes(),
  });
  // A new step is brought into view with room for its context pad.
  drawing.on<{ shape: Shape }>("autoPlace.end", 1500, ({ shape }) => reveal(drawing, shape));
  keepExtensions(drawing);
  adaptMenus(drawing);
  return drawing;
}

export const reveal = (drawing: Drawing, element: Element) =>
  drawing.get("canvas").scrollToElement(element.id, { top: 60, right: 140, bottom: 100, left: 60 });

/** The shapes and flows, without their labels. */
export const elementsOf = (drawing: Drawing) =>
  (drawing.get("elementRegistry").getAll() as Element[]).filter((element) => element.parent && !element.labelTarget);
