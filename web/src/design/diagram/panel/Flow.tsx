import { ArrowUpOutlined } from "@ant-design/icons";
import { Button } from "antd";
import type { Connection, Shape } from "bpmn-js/lib/model/Types";
import { useMemo } from "react";
import { Labelled } from "../../../ui/Labelled";
import { Tick } from "../../settings/controls";
import { FlowWords } from "../ArrowLabels";
import { flowIds } from "../order";
import { flowsFrom, type Part, partOf } from "../parts";
import { useTexts } from "../texts";
import { nameOf } from "../titles";
import { Condition, type PanelProps } from "./controls";

/** When a flow is taken. */
export function Flow({ edits, fields }: PanelProps) {
  const t = useTexts();
  const { part, element } = edits;
  const source = partOf(element.source);
  const is = (...types: string[]) => types.some((type) => source.$instanceOf(`bpmn:${type}`));
  if (is("ParallelGateway", "EventBasedGateway")) return null;
  const isDefault = source.get<Part>("default") === part;
  const setDefault = (on: boolean) =>
    edits.together(() => {
      if (on) edits.setExpression("conditionExpression", undefined);
      edits.drawing.get("modeling").updateProperties(element.source, { default: on ? part : undefined });
    });
  return (
    <>
      {!isDefault && (
        <Condition {...{ edits, fields, part }} property="conditionExpression" label={t("flow.condition")} />
      )}
      {is("ExclusiveGateway", "InclusiveGateway", "Activity") && (
        <Tick label={t("flow.default")} help={t("flow.defaultHelp")} checked={isDefault} onChange={setDefault} />
      )}
    </>
  );
}

/** The flows out of a gateway in the order in which they are tried, each with its condition and leading to its panel. */
export function Exits({ edits, fields, xml }: PanelProps & { xml: string }) {
  const t = useTexts();
  const ids = useMemo(() => flowIds(xml), [xml]);
  const isDefault = (flow: Connection) => edits.part.get<Part>("default") === partOf(flow);
  const flows = flowsFrom(edits.element).toSorted(
    (one, other) => Number(isDefault(one)) - Number(isDefault(other)) || ids.indexOf(one.id) - ids.indexOf(other.id),
  );
  const tried = flows.filter((flow) => !isDefault(flow));
  const ordered = edits.part.$instanceOf("bpmn:ExclusiveGateway") && tried.length > 1;
  return (
    <Labelled group label={t("flow.exits")} help={t("flow.exitsHelp")}>
      {() => (
        <div className="stack snug">
          {ordered && <p className="small muted">{t("flow.order")}</p>}
          {flows.map((flow, i) => {
            const name = t("flow.to", { name: nameOf(partOf(flow.target as Shape)) });
            const before = ordered && !isDefault(flow) && flows[i - 1];
            return (
              <div key={flow.id} className="drawing-exit">
                <button type="button" className="plain" onClick={() => edits.drawing.get("selection").select(flow)}>
                  <strong>{name}</strong>
                  <span className="small muted">
                    <FlowWords {...{ flow, fields }} />
                  </span>
                </button>
                {before && (
                  <Button
                    type="text"
                    icon={<ArrowUpOutlined aria-hidden />}
                    title={t("flow.earlier", { name })}
                    aria-label={t("flow.earlier", { name })}
                    onClick={() => edits.drawing.get("commandStack").execute("swapFlows", { one: flow, other: before })}
                  />
                )}
              </div>
            );
          })}
        </div>
      )}
    </Labelled>
  );
}
