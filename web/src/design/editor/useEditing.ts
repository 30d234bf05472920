import { useEffect, useMemo, useState } from "react";
import { api } from "../../api/client";
import { useMe } from "../../shell/session";
import { contentOf, type Draft, draftOf } from "./draft";
import type { Model, OpenModel } from "./opening";
import { type Saved, unsavedWork } from "./unsaved";
import { useHistory } from "./useHistory";

export type Editing = ReturnType<typeof useEditing>;

/** A draft that is being edited: its history, what of it is saved, and the copy that survives a reload. */
export function useEditing(opened: OpenModel) {
  const user = useMe().id;
  const { id } = opened;
  const store = useMemo(() => unsavedWork(user, id), [user, id]);
  const [restored, setRestored] = useState(() => {
    const work = store.read();
    return work?.content === opened.content ? undefined : work;
  });
  const [model, setModel] = useState<Model>(opened);
  // Restored work keeps the revision that it began from, so that it cannot overwrite what was saved since.
  const [base, setBase] = useState<Saved>(restored?.base ?? { revision: opened.revision, content: opened.content });
  const [first] = useState(() => draftOf((restored ?? opened).content));
  const history = useHistory(first);
  const content = useMemo(() => contentOf(history.present), [history.present]);
  const unsaved = content !== base.content;

  const [kept, setKept] = useState(true);
  useEffect(() => {
    if (!unsaved) store.forget();
    setKept(!unsaved || store.keep({ base, content }));
  }, [store, unsaved, base, content]);

  return {
    ...history,
    model,
    setModel,
    base,
    content,
    unsaved,
    /** The unsaved work was found in the browser on opening. */
    restored: unsaved && restored !== undefined,
    /** The browser had room for the unsaved work. */
    kept,
    /** Saves what is unsaved, and gives the revision that holds it. */
    async save() {
      if (!unsaved) return base.revision;
      const saved = await api.put("/models/{id}", { path: { id }, body: { content, revision: base.revision } });
      setModel(saved);
      setBase({ revision: saved.revision, content });
      setRestored(undefined);
      return saved.revision;
    },
    /** Goes on from the model as the server has it, or from a draft that builds on that. */
    adopt(latest: OpenModel, draft: Draft = draftOf(latest.content)) {
      setModel(latest);
      setBase({ revision: latest.revision, content: latest.content });
      setRestored(undefined);
      history.change(draft);
    },
    forget: store.forget,
  };
}
