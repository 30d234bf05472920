import { useCallback, useState } from "react";

const mostSteps = 100;

interface History<T> {
  past: T[];
  present: T;
  future: T[];
  /** The text box that made the last change. */
  box?: Element;
}

/** The text box that has the focus, if one has. */
export function textBoxInUse() {
  const focused = document.activeElement;
  const box = "textarea, [contenteditable=true], input:not([role=combobox], [type=checkbox], [type=radio])";
  return focused?.matches(box) ? focused : undefined;
}

/** A value with undo and redo. All that is typed into one box at a go is one change. */
export function useHistory<T>(initial: T) {
  const [{ past, present, future }, set] = useState<History<T>>({ past: [], present: initial, future: [] });
  const change = useCallback((next: T) => {
    const box = textBoxInUse();
    set((now) => {
      if (next === now.present) return now;
      const past = box && box === now.box ? now.past : [...now.past, now.present].slice(-mostSteps);
      return { past, present: next, future: [], box };
    });
  }, []);
  const [previous, following] = [past.at(-1), future[0]];
  return {
    present,
    change,
    undo: previous && (() => set({ past: past.slice(0, -1), present: previous, future: [present, ...future] })),
    redo: following && (() => set({ past: [...past, present], present: following, future: future.slice(1) })),
  };
}
