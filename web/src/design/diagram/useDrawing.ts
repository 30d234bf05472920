import type { Element } from "bpmn-js/lib/model/Types";
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { api } from "../../api/client";
import { showAll } from "../../ui/showAll";
import { type Drawing, elementsOf, newDrawing } from "./drawing";
import { mend, type Warning } from "./mend";
import { keeping } from "./merge";
import { FlowOrder } from "./order";
import { attributeOf, descendantsOf, localOf, parse, spaceOf, spaces } from "./xml";

interface Opened {
  drawing: Drawing;
  /** The steps and flows of the file that the diagram does not show. They stay in it. */
  unseen: string[];
}

const drawable = /^(task|subProcess|transaction|callActivity|sequenceFlow|\w+(Task|Event|Gateway))$/;

const write = async (drawing: Drawing) => (await drawing.saveXML({ format: true })).xml ?? "";

async function withLayout(content: string) {
  const drawn = descendantsOf(parse(content)).some(({ name }) => localOf(name) === "BPMNShape");
  return drawn ? content : (await api.post("/designs/bpmn", { body: { content } })).bpmn;
}

async function load(drawing: Drawing, xml: string) {
  const original = await withLayout(xml);
  const { warnings } = await drawing.importXML(original);
  mend(drawing.getDefinitions(), warnings as unknown as Warning[], (...made) => drawing.get("moddle").create(...made));
  const unseen = descendantsOf(parse(original))
    .filter((tag) => spaceOf(tag) === spaces.bpmn && drawable.test(localOf(tag.name)))
    .filter((tag) => !drawing.get("elementRegistry").get(attributeOf(tag, "id") ?? ""))
    .map((tag) => attributeOf(tag, "name") || attributeOf(tag, "id") || localOf(tag.name));
  const merge = keeping(original, await write(drawing));
  const order = new FlowOrder(original);
  const swap = ({ one, other }: { one: Element; other: Element }) => {
    order.swap(one.id, other.id);
    return [];
  };
  drawing.get("commandStack").register("swapFlows", { execute: swap, revert: swap });
  return { unseen, keep: (edited: string) => order.arrange(merge(edited)) };
}

/** A diagram grows to the right, so one that has just begun is set at the left. */
function showFirst(drawing: Drawing) {
  const canvas = drawing.get("canvas");
  showAll(canvas);
  if (elementsOf(drawing).length === 1) canvas.scroll({ dx: 80 - canvas.getSize().width / 2, dy: 0 });
}

/** Keeps a modeler in a container in step with a file. It renders again on every edit and change of selection. */
export function useDrawing(container: RefObject<HTMLElement | null>, xml: string, onChange: (xml: string) => void) {
  const [opened, setOpened] = useState<Opened>();
  const [error, setError] = useState<unknown>();
  const [edits, setEdits] = useState(0);
  const [selection, setSelection] = useState<Element[]>([]);
  const change = useEffectEvent(onChange);

  // What the modeler gave out comes back as the file. Anything else was changed elsewhere, and is opened afresh.
  const given = useRef<string[]>([]);
  const [source, setSource] = useState({ xml });
  useEffect(() => {
    const at = given.current.indexOf(xml);
    if (at < 0 && (given.current.length > 0 || xml !== source.xml)) setSource({ xml });
    given.current = at < 0 ? [] : given.current.slice(at);
  }, [xml, source.xml]);

  useEffect(() => {
    const drawing = newDrawing(container.current as HTMLElement);
    let current = true;
    const loading = load(drawing, source.xml).then(
      ({ unseen, keep }) => {
        if (!current) return;
        showFirst(drawing);
        drawing.on<{ newSelection: Element[] }>("selection.changed", (event) => setSelection(event.newSelection));
        drawing.on("commandStack.changed", () => {
          setEdits((count) => count + 1);
          void write(drawing).then((edited) => {
            const file = keep(edited);
            given.current.push(file);
            change(file);
          });
        });
        setOpened({ drawing, unseen });
      },
      (failure) => current && setError(failure),
    );
    return () => {
      current = false;
      setOpened(undefined);
      setError(undefined);
      setSelection([]);
      drawing.detach();
      void loading.then(() => drawing.destroy());
    };
  }, [container, source]);

  const [only] = selection.length === 1 ? selection : [];
  return { ...opened, error, edits, element: (only?.labelTarget ?? only) as Element | undefined };
}
