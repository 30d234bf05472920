import { Choice } from "../../../ui/Choice";
import { Labelled } from "../../../ui/Labelled";
import { including } from "../../settings/lists";
import { NodeSettings } from "../../types/NodeSettings";
import { defaultSettings, type NodeType, translated, typeName } from "../../types/useNodeTypes";
import type { Edits } from "../Edits";
import { attribute, extensions, type Part, settingsOf } from "../parts";
import type { Settings } from "../settingsText";
import { useTexts } from "../texts";
import { spaces } from "../xml";
import { Attribute, Fields, type PanelProps } from "./controls";

/** Each is also the attribute that says what to run. */
const ways = ["topic", "expression", "class", "delegateExpression"] as const;

type Way = (typeof ways)[number];

/** In the choice, it tells a node type from a way. */
const typed = "type:";

function wayOf(part: Part): string | undefined {
  const { type } = settingsOf(part);
  if (type) return typed + type;
  const kind = attribute(part, "engine", "type");
  if (kind) return kind.startsWith("external") ? "topic" : kind;
  return ways.find((way) => attribute(part, "engine", way) !== undefined);
}

function changeWay(edits: Edits, way: string, type?: NodeType) {
  const cleared = Object.fromEntries(
    [...ways, "type", "resultVariable", "resultVariableName"].map((name) => [name, undefined]),
  );
  const external = edits.namespace("engine").uri === spaces.camunda ? "external" : "external-worker";
  const attributes = type || !way ? {} : { [way]: "", type: way === "topic" ? external : undefined };
  edits.together(() => {
    edits.setAttributes("engine", { ...cleared, ...attributes });
    edits.setSettings({ ...settingsOf(edits.part), type: type?.key, settings: type && defaultSettings(type) });
    if (type) for (const field of extensions(edits.part, "engine", "field")) edits.removeExtension(field);
  });
}

/** What a service task runs: a node type with its settings, or one of Flowable's ways. */
export function Service({ edits, fields, types }: PanelProps & { types: NodeType[] }) {
  const t = useTexts();
  const { part } = edits;
  const way = wayOf(part);
  const typeOf = (choice?: string) => types.find(({ key }) => typed + key === choice);
  const type = typeOf(way);
  const known = ways.find((each): each is Way => each === way);
  const settings = settingsOf(part);
  const options = [
    ...types.map((each) => ({ value: typed + each.key, label: typeName(each) })),
    ...ways.map((each) => ({ value: each, label: t(`service.ways.${each}`) })),
  ];
  const result = attribute(part, "engine", "resultVariable") === undefined ? "resultVariableName" : "resultVariable";
  return (
    <>
      <Labelled label={t("service.way")} help={type && translated(type).description}>
        {(control) => (
          <Choice
            {...control}
            blank={t("choose")}
            options={including(options, way, way?.replace(typed, ""))}
            value={way}
            onChange={(next) => changeWay(edits, next, typeOf(next))}
          />
        )}
      </Labelled>
      {type && (
        <NodeSettings
          {...{ type, fields }}
          value={(settings.settings ?? {}) as Settings}
          onChange={(next) => edits.setSettings({ ...settings, settings: next })}
        />
      )}
      {known && <Attribute required edits={edits} name={known} label={t(`service.${known}`)} />}
      {known === "expression" && <Attribute edits={edits} name={result} label={t("service.result")} />}
      {way && way !== "expression" && !settings.type && <Fields edits={edits} />}
    </>
  );
}
