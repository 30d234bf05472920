import { useTexts } from "../settings/texts";
import { type NodeType, translated } from "../types/useNodeTypes";
import { useDesigning } from "./designing";
import { type Look, lookOf } from "./looks";
import type { PlainKind } from "./making";

const plainGroups = {
  people: ["approve", "handle", "copy"],
  flow: ["choose", "include", "parallel", "wait", "call"],
  automatic: ["run"],
} as const;

interface Item extends Look {
  kind: PlainKind | NodeType;
  group: string;
  name: string;
  hint?: string;
}

const focusFirst = (palette: HTMLElement | null) => palette?.querySelector("button")?.focus({ preventScroll: true });

/** The kinds of step, and the node types of the catalogue by their categories. */
export function Palette({ onPick, onClose }: { onPick: (kind: Item["kind"]) => void; onClose: () => void }) {
  const t = useTexts();
  const { types = [] } = useDesigning();
  const items: Item[] = [
    ...(["people", "flow", "automatic"] as const).flatMap((group) =>
      plainGroups[group].map((kind) => ({
        ...lookOf(kind),
        kind,
        group: t(`palette.${group}`),
        name: t(`kind.${kind}`),
        hint: t(`hint.${kind}`),
      })),
    ),
    ...types.map((type) => {
      const { name, description, category } = translated(type);
      const group = (!type.builtIn && category) || t("palette.automatic");
      return { ...lookOf("run", type), kind: type, group, name, hint: description };
    }),
  ];
  return (
    <div
      ref={focusFirst}
      role="dialog"
      className="step-palette"
      aria-label={t("palette.label")}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      {[...new Set(items.map((item) => item.group))].map((group) => (
        <section key={group}>
          <h3 className="small muted">{group}</h3>
          {items
            .filter((item) => item.group === group)
            .map(({ kind, hue, icon, name, hint }) => (
              <button
                key={typeof kind === "string" ? kind : `type ${kind.key}`}
                type="button"
                className={`plain ${hue}`}
                aria-label={name}
                title={hint}
                onClick={() => onPick(kind)}
              >
                <span className="step-badge">{icon}</span>
                <span className="grow">
                  <span className="clip">{name}</span>
                  <span className="clip muted">{hint}</span>
                </span>
              </button>
            ))}
        </section>
      ))}
    </div>
  );
}
