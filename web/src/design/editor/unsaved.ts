/** The content of a model as it was at some revision. */
export interface Saved {
  revision: number;
  content: string;
}

export interface Unsaved {
  base: Saved;
  content: string;
}

// The tab's own copy comes first, since two tabs may hold different work. The browser's outlives the tab.
const stores = () => [sessionStorage, localStorage];

/** Where the browser keeps one person's unsaved work on one model. */
export const unsavedWork = (user: string, model: string) => keptWork<Unsaved>(user, model);

/** Where the browser keeps one person's unsaved work on the thing that the names stand for. */
export function keptWork<Work>(user: string, ...names: string[]) {
  const key = `assent.unsaved.${JSON.stringify([user, ...names])}`;
  const forget = () => {
    for (const store of stores()) store.removeItem(key);
  };
  return {
    read(): Work | undefined {
      const kept = stores()
        .map((store) => store.getItem(key))
        .find(Boolean);
      return kept ? JSON.parse(kept) : undefined;
    },
    /** Says whether there was room for it. */
    keep(work: Work): boolean {
      try {
        for (const store of stores()) store.setItem(key, JSON.stringify(work));
        return true;
      } catch {
        forget();
        return false;
      }
    },
    forget,
  };
}
