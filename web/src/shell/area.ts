import type { ComponentType, ReactNode } from "react";
import type { RouteObject } from "react-router";
import type { Language } from "../locales/i18n";

/** What decides which parts of the navigation someone gets. */
export interface Standing {
  administrator: boolean;
  designer: boolean;
  /** Of at least one process. */
  manager: boolean;
}

export interface AreaLink {
  to: string;
  icon: ReactNode;
  /** It is given here, since the area's own texts load with its pages. */
  label: Record<Language, string>;
  /** It is mostly for programmers, and so comes after the others. */
  technical?: boolean;
  shown: (standing: Standing) => boolean;
}

/** A part of the console for some people only. Everyone loads this description, so its pages must be lazy. */
export interface Area {
  links: AreaLink[];
  routes: RouteObject[];
}

/** A route whose code loads when it is first visited. */
export function page(path: string, load: () => Promise<{ default: ComponentType }>): RouteObject {
  return { path, lazy: async () => ({ Component: (await load()).default }) };
}
