import { SelectSetting, TextSetting } from "../../settings/controls";
import type { Part } from "../parts";
import { useTexts } from "../texts";
import { Attribute, Condition, type PanelProps } from "./controls";

const multiInstance = "bpmn:MultiInstanceLoopCharacteristics";

/** Whether an activity runs once, or for each item of a list. */
export function Repeat({ edits, fields }: PanelProps) {
  const t = useTexts();
  const stated = edits.part.get<Part>("loopCharacteristics");
  const loop = stated?.$type === multiInstance ? stated : undefined;
  const mode = loop?.get<boolean>("isSequential") ? "sequential" : "parallel";
  const change = (next: "once" | typeof mode) => {
    const properties = { isSequential: next === "sequential" };
    if (next === "once") edits.set({ loopCharacteristics: undefined });
    else if (loop) edits.set(properties, loop);
    else edits.set({ loopCharacteristics: edits.create(multiInstance, properties) });
  };
  return (
    <SelectSetting
      label={t("repeat.label")}
      values={["once", "parallel", "sequential"] as const}
      words={(option) => t(`repeat.${option}`)}
      value={loop ? mode : "once"}
      onChange={change}
    >
      {loop && (
        <div className="setting-box">
          <Attribute edits={edits} part={loop} name="collection" label={t("repeat.list")} help={t("repeat.listHelp")} />
          <Attribute edits={edits} part={loop} name="elementVariable" label={t("repeat.item")} />
          <TextSetting
            label={t("repeat.count")}
            value={loop.get<Part>("loopCardinality")?.body}
            onChange={(count) => edits.setExpression("loopCardinality", count, loop)}
          />
          <Condition {...{ edits, fields }} part={loop} property="completionCondition" label={t("repeat.until")} />
        </div>
      )}
    </SelectSetting>
  );
}
