import { UserOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { useEffect, useMemo, useState } from "react";
import { idOf, type Step, type StepsDesign } from "../design";
import { PeopleWords } from "../settings/PeopleWords";
import { Starters } from "../settings/ProcessPanel";
import { patched } from "../settings/patched";
import { useTexts } from "../settings/texts";
import { type NodeType, useNodeTypes } from "../types/useNodeTypes";
import { Canvas } from "./Canvas";
import { Card } from "./Card";
import { Drawer } from "./Drawer";
import { applicantId, type Designing, DesigningContext, type Problem } from "./designing";
import { ElementDrawer } from "./ElementDrawer";
import { stepName } from "./looks";
import { Sequence } from "./Sequence";
import { approachTo, find, identified } from "./tree";
import "./steps.css";
import "./drawer.css";

interface Props {
  design: StepsDesign;
  onChange: (design: StepsDesign) => void;
  problems?: Problem[];
  /** The id of the step or arm whose settings are open. */
  selected?: string;
  onSelect: (id?: string) => void;
}

const applicantLook = { hue: "hue-applicant", icon: <UserOutlined aria-hidden /> };

/** The tree of a steps design, with the settings of the selected step beside it. It fills its parent. */
export function StepDesigner({ design, onChange, problems = [], selected, onSelect }: Props) {
  const t = useTexts();
  const steps = useMemo(() => identified(design.steps), [design.steps]);
  const [pointed, point] = useState<string>();
  const [movingId, setMovingId] = useState<string>();
  const moving = find(steps, movingId)?.step;
  const problemsOf = (id: string | undefined) =>
    problems
      .filter(({ element }) => id && element === id)
      .toSorted((a, b) => (a.warning ? 1 : 0) - (b.warning ? 1 : 0));
  const trail = trailTo(
    steps,
    [pointed, selected].find((id) => problemsOf(id).length > 0),
  );
  const designing: Designing = {
    steps,
    fields: design.form ?? [],
    types: useTypesOf(design),
    problemsOf,
    selected,
    trail,
    moving,
    change: (next) => onChange({ ...design, steps: next }),
    select: onSelect,
    point,
    move: (step) => setMovingId(step && idOf(step)),
  };
  const element = find(steps, selected);
  const applicant = t("applicant.name");
  return (
    <DesigningContext value={designing}>
      <div className="step-designer">
        <Canvas>
          <Card {...applicantLook} id={applicantId} name={applicant}>
            <span className="node-text">
              {design.starters ? (
                <PeopleWords people={design.starters} fields={[]} />
              ) : (
                t(design.programOnly ? "process.program" : "process.everyone")
              )}
            </span>
          </Card>
          <Sequence list={steps} after={applicant} lit={Boolean(trail.target)} />
          <p className="step-end">{t("canvas.end")}</p>
        </Canvas>
        {moving && <MovingBar name={stepName(t, moving)} onCancel={() => setMovingId(undefined)} />}
        {element && <ElementDrawer key={selected} {...element} />}
        {selected === applicantId && (
          <Drawer {...applicantLook} title={applicant}>
            <Starters value={design} patch={(part) => onChange(patched<StepsDesign>(design, part))} />
          </Drawer>
        )}
      </div>
    </DesigningContext>
  );
}

/** The catalogue, with the types that the design declares in place of those of the same key. */
function useTypesOf(design: StepsDesign): NodeType[] | undefined {
  const catalogue = useNodeTypes().data;
  const declared = design.nodeTypes ?? [];
  return catalogue && [...catalogue.filter(({ key }) => !declared.some((type) => type.key === key)), ...declared];
}

function trailTo(steps: Step[], id: string | undefined): Designing["trail"] {
  const element = find(steps, id);
  const target = element?.arm ?? element?.step;
  const approach = target && approachTo(steps, target);
  return { target, passed: new Set(approach?.passed), entered: new Set(approach?.entered) };
}

function MovingBar({ name, onCancel }: { name: string; onCancel: () => void }) {
  const t = useTexts();
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent) => key === "Escape" && onCancel();
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [onCancel]);
  return (
    <div role="status" className="step-moving row">
      {t("canvas.moving", { name })}
      <Button size="small" onClick={onCancel}>
        {t("common:cancel")}
      </Button>
    </div>
  );
}
