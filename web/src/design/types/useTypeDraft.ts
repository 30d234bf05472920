import { useEffect, useMemo, useState } from "react";
import { parseJSON, toJSON } from "../../api/json";
import { useMe } from "../../shell/session";
import { keptWork } from "../editor/unsaved";
import type { NodeType } from "./useNodeTypes";

export const blankType: NodeType = { key: "", name: "", icon: "box", formConfig: [], runs: {} };

const keptType = (user: string, key: string) => keptWork<string>(user, "node-type", key);

/** The type to edit. One that is deleted meanwhile stays open, so that the work on it is not lost. */
export function useOpenedType(key: string | undefined, catalogue: NodeType[]) {
  const user = useMe().id;
  const listed = catalogue.find((type) => type.key === key && !type.builtIn);
  const [opened, setOpened] = useState<NodeType | undefined>(
    () => listed ?? (key && keptType(user, key).read() ? { ...blankType, key } : undefined),
  );
  if (listed && listed !== opened) setOpened(listed);
  return listed ?? opened;
}

/** A node type that is being edited, with a copy that survives a reload. */
export function useTypeDraft(opened: NodeType) {
  const user = useMe().id;
  const [saved, setSaved] = useState(opened);
  const store = useMemo(() => keptType(user, saved.key), [user, saved.key]);
  const [found, setFound] = useState(store.read);
  const [type, setType] = useState(() => (found ? (parseJSON(found) as NodeType) : saved));
  const content = toJSON(type);
  const unsaved = content !== toJSON(saved);

  useEffect(() => {
    if (unsaved) store.keep(content);
    else store.forget();
  }, [store, unsaved, content]);

  return {
    type,
    setType,
    unsaved,
    /** The unsaved work was found in the browser on opening. */
    restored: unsaved && found !== undefined,
    /** Drops the unsaved work, and goes on from a type of the catalogue. */
    adopt(latest: NodeType) {
      setFound(undefined);
      setSaved(latest);
      setType(latest);
    },
    forget: store.forget,
  };
}
