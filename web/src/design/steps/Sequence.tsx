import { Fragment } from "react";
import { type Activity, type Arm, idOf, isBranch, kindOf, type Step } from "../design";
import { useTexts } from "../settings/texts";
import { Branch } from "./Branch";
import { Card } from "./Card";
import { useDesigning } from "./designing";
import { Link } from "./Link";
import { lookOf, stepName, typeOf } from "./looks";
import { copies } from "./making";
import { StepWords } from "./StepWords";
import { replace } from "./tree";

interface Props {
  list: Step[];
  arm?: Arm;
  /** The name of the card above it. */
  after: string;
  /** The way to a problem leads into it. */
  lit: boolean;
}

/** The steps of the process or of an arm, from top to bottom. */
export function Sequence({ list, arm, after, lit }: Props) {
  const t = useTexts();
  const { trail } = useDesigning();
  const ids = list.map(idOf);
  return (
    <>
      <Link list={list} slot={{ arm, index: 0 }} after={after} lit={lit} />
      {list.map((step, i) => (
        // A draft may repeat an id.
        <Fragment key={ids.indexOf(idOf(step)) === i ? idOf(step) : `${idOf(step)} ${i}`}>
          {isBranch(step) ? (
            <Branch branch={step}>{(inner) => <Sequence {...inner} />}</Branch>
          ) : (
            <StepCard step={step} />
          )}
          <Link list={list} slot={{ arm, index: i + 1 }} after={stepName(t, step)} lit={trail.passed.has(step)} />
        </Fragment>
      ))}
    </>
  );
}

function StepCard({ step }: { step: Activity }) {
  const t = useTexts();
  const { steps, types, change, move } = useDesigning();
  const name = stepName(t, step);
  const become = (...next: Step[]) => change(replace(steps, step, ...next));
  return (
    <Card
      {...lookOf(kindOf(step), typeOf(step, types))}
      id={idOf(step)}
      name={name}
      step={step}
      onRename={(next) => become({ ...step, name: next })}
      commands={[
        { name: "move", run: () => move(step) },
        { name: "duplicate", run: () => become(step, ...copies([{ ...step, name: t("menu.copyName", { name }) }])) },
        { name: "remove", run: () => become() },
      ]}
    >
      <StepWords step={step} />
    </Card>
  );
}
