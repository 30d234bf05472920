import { admin } from "../admin/area";
import { design } from "../design/area";
import type { Area } from "./area";
import { useManaged, useMe } from "./session";

export const areas: Area[] = [design, admin];

/** The links of all areas that this person may follow. */
export function useAreaLinks() {
  const me = useMe();
  const manager = Boolean(useManaged().data?.items.length);
  const standing = { administrator: me.has("administrator"), designer: me.has("designer"), manager };
  const links = areas.flatMap((area) => area.links).filter((link) => link.shown(standing));
  return [...links.filter((link) => !link.technical), ...links.filter((link) => link.technical)];
}
