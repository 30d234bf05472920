import { useMutation, useQuery } from "@tanstack/react-query";
import { Alert, Button, Input, Progress } from "antd";
import { useEffect, useRef, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { readAll, refresh } from "../../api/queries";
import { Choice } from "../../ui/Choice";
import { ErrorAlert } from "../../ui/errors";
import { Labelled } from "../../ui/Labelled";
import { Sheet } from "../../ui/Sheet";
import { Loaded, LoadFailed } from "../../ui/states";
import { useTexts } from "../texts";
import { Outcomes, stepName } from "./Outcomes";
import { handled, mergeSteps, moveAll, nothing, type Tally } from "./tally";

type Move = Schemas["Move"];
type Instance = Schemas["Instance"];

/** All the live instances of a version, or some of one process. */
export type Subject = { process: string } & ({ from: Schemas["Definition"] } | { instances: Instance[] });

const mostCounted = 10_000;

export const isMovable = ({ status }: Instance) => status !== "ended" && status !== "draft";

/** Moves instances to another version, after a dry run that is repeated whenever a choice changes. */
export function MoveDialog({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const t = useTexts();
  const [confirmed, setConfirmed] = useState<Move>();
  const versions = useQuery({
    queryKey: ["admin", "versions", subject.process],
    queryFn: () => readAll((paging) => api.get("/definitions", { query: { key: subject.process, ...paging } })),
    gcTime: 0,
  });
  const title =
    "from" in subject
      ? t("move.ofVersion", { version: subject.from.version })
      : t("move.ofChosen", { count: subject.instances.length });
  return (
    <Sheet title={title} width={640} command={{ isPending: false, error: null }} onClose={onClose}>
      {confirmed ? (
        <Moving move={confirmed} onClose={onClose} />
      ) : (
        <Loaded query={versions}>
          {(versions) => <Plan subject={subject} versions={versions} onConfirm={setConfirmed} onClose={onClose} />}
        </Loaded>
      )}
    </Sheet>
  );
}

function Plan(props: {
  subject: Subject;
  versions: Schemas["Definition"][];
  onConfirm: (move: Move) => void;
  onClose: () => void;
}) {
  const { subject, versions, onConfirm, onClose } = props;
  const t = useTexts();
  const whom = "from" in subject ? { from: subject.from.id } : { instances: subject.instances.map(({ id }) => id) };
  const current = "from" in subject ? [subject.from.id] : subject.instances.map(({ definition }) => definition);
  const targets = versions.filter(({ id }) => current.some((definition) => definition !== id));
  const [to, setTo] = useState(targets[0]?.id);
  const [mapping, setMapping] = useState<Record<string, string>>({});
  const [comment, setComment] = useState("");
  // A step that is mapped is no longer reported, and its picker must stay.
  const [mapped, setMapped] = useState<Schemas["Unmatched"][]>([]);
  const [progress, setProgress] = useState(nothing);
  const move = { ...whom, to: to ?? "", mapping };
  const trial = useQuery({
    queryKey: ["admin", "dry run", move],
    queryFn: ({ signal }) => {
      setProgress(nothing);
      return moveAll({ ...move, dryRun: true }, signal, (tally) => signal.aborted || setProgress(tally));
    },
    enabled: to !== undefined,
    staleTime: "static",
    gcTime: 0,
  });
  if (!to) return <p>{t("move.noOtherVersion")}</p>;

  const steps = mergeSteps(mapped, (trial.data ?? progress).unmatched);
  const choose = (node: string, target: string) => {
    setMapped(steps);
    setMapping(Object.fromEntries(Object.entries({ ...mapping, [node]: target }).filter(([, target]) => target)));
  };
  const movable = trial.data?.done ?? 0;
  return (
    <div className="stack">
      <p className="muted">{t("move.note")}</p>
      <Labelled label={t("move.to")}>
        {(control) => (
          <Choice
            {...control}
            value={to}
            options={targets.map(({ id, version }) => ({
              value: id,
              label: t(id === versions[0]?.id ? "move.newest" : "move.version", { version }),
            }))}
            onChange={(id) => {
              setTo(id);
              setMapping({});
              setMapped([]);
            }}
          />
        )}
      </Labelled>
      {steps
        .filter(({ candidates }) => candidates.length > 0)
        .map((step) => (
          <Labelled
            key={step.node}
            label={t("move.becomes", { step: stepName(step) })}
            required={step.needed}
            help={t(step.node.startsWith("field:") ? "move.field" : step.needed ? "move.needed" : "move.passed")}
          >
            {(control) => (
              <Choice
                {...control}
                blank={t("move.unmapped")}
                value={Object.hasOwn(mapping, step.node) ? mapping[step.node] : ""}
                options={step.candidates.map((candidate) => ({ value: candidate.node, label: stepName(candidate) }))}
                onChange={(target) => choose(step.node, target)}
              />
            )}
          </Labelled>
        ))}
      <section className="admin-outcome" aria-busy={trial.isFetching}>
        <h3>{t("move.dryRun")}</h3>
        {trial.error && <LoadFailed query={trial} />}
        {trial.isFetching && <Bar tally={progress} label={t("move.dryRun")} />}
        {trial.data && handled(trial.data) === 0 && <p className="muted">{t("move.none")}</p>}
        {trial.data && <Outcomes groups={trial.data.groups} tried />}
      </section>
      <Labelled label={t("reason")}>
        {(control) => (
          <Input.TextArea {...control} rows={2} value={comment} onChange={({ target }) => setComment(target.value)} />
        )}
      </Labelled>
      <div className="row sheet-footer admin-pinned">
        <Button onClick={onClose}>{t("common:cancel")}</Button>
        <Button type="primary" disabled={movable === 0} onClick={() => onConfirm({ ...move, comment })}>
          {t("move.confirm", { count: movable })}
        </Button>
      </div>
    </div>
  );
}

function Moving({ move, onClose }: { move: Move; onClose: () => void }) {
  const t = useTexts();
  const [tally, setTally] = useState(nothing);
  const stop = useRef<AbortController>(undefined);
  const { mutate, isPending, isIdle, error } = useMutation({
    mutationFn: (signal: AbortSignal) => moveAll(move, signal, setTally),
    onSettled: () => void refresh(),
  });
  useEffect(() => {
    const controller = new AbortController();
    stop.current = controller;
    mutate(controller.signal);
    return () => controller.abort();
  }, [mutate]);
  const busy = isPending || isIdle;
  return (
    <div className="stack">
      <Bar tally={tally} label={t("move.moving")} />
      <ErrorAlert error={error} />
      {!busy && !tally.finished && <Alert type="warning" showIcon title={t("move.stopped")} />}
      <Outcomes groups={tally.groups} tried={false} />
      <div className="row sheet-footer admin-pinned">
        {busy ? (
          <Button onClick={() => stop.current?.abort()}>{t("move.stop")}</Button>
        ) : (
          <Button type="primary" onClick={onClose}>
            {t("move.close")}
          </Button>
        )}
      </div>
    </div>
  );
}

function Bar({ tally, label }: { tally: Tally; label: string }) {
  const t = useTexts();
  const done = handled(tally);
  const total = tally.finished ? done : Math.max(tally.total, done);
  return (
    <div>
      <Progress aria-label={label} showInfo={false} percent={tally.finished ? 100 : (99 * done) / Math.max(total, 1)} />
      <p className="muted small" role="status">
        {total > 0 &&
          t(total < mostCounted || tally.finished ? "move.progress" : "move.progressOfMany", { done, total })}
      </p>
    </div>
  );
}
