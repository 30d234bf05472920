import { InfoOutlined, MessageOutlined, SendOutlined } from "@ant-design/icons";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/client";
import { useName, useNames } from "../api/names";
import { Files, fileAddress } from "../form/Files";
import { Names, Person, PersonName } from "../ui/Person";
import { Tag, type Tone, toneOf } from "../ui/Tag";
import { Time } from "../ui/Time";
import { RouteSteps, stepsToShow, VoteRule } from "./RouteSteps";
import { SeatState } from "./SeatState";
import { Step } from "./Step";
import { type Deed, type Entry, isBasis, type Task } from "./timeline";

type Round = Extract<Entry, { kind: "round" }>;
type StepName = (node?: string) => string;

interface Props {
  request: Schemas["Request"];
  entries: Entry[];
  route: Schemas["RouteStep"][];
}

/** Who did what, who has the request now, and who comes next. */
export function TimelineView({ request, entries, route }: Props) {
  const { t } = useTranslation(["everyone", "common"]);
  const { instance } = request;
  const steps = [
    ...entries.flatMap((entry) => (entry.kind === "round" ? entry.seats.map(({ task }) => task) : [])),
    ...route,
  ];
  const stepName: StepName = (node = "") =>
    node === "applicant" ? t("timeline.applicant") : steps.find((step) => step.node === node)?.name || node;
  const ahead = stepsToShow(route).filter(
    (step) => !(step.current && ["approve", "handle", "userTask"].includes(step.kind) && !step.problem),
  );
  return (
    <ol className="bare">
      {instance.status !== "draft" && (
        <Step tone="green" title={t("timeline.submitted")} aside={<Time at={instance.started} />}>
          <Person id={instance.starter} />
        </Step>
      )}
      {entries.map((entry) => {
        const key = `${entry.kind} ${entry.sequence}`;
        if (entry.kind === "copies") return <Copies key={key} copies={entry.copies} />;
        if (entry.kind === "round")
          return <RoundStep key={key} round={entry} request={request} route={route} stepName={stepName} />;
        return (
          <Step
            key={key}
            tone={entry.action === "incident" ? "red" : "grey"}
            icon={entry.action ? <InfoOutlined /> : <MessageOutlined />}
            title={<DeedLine deed={entry} stepName={stepName} />}
            aside={<Time at={entry.at} />}
          >
            {entry.text && <p className="remark prose">{entry.text}</p>}
            {entry.files && <Files items={entry.files} />}
          </Step>
        );
      })}
      <RouteSteps steps={ahead} />
      {instance.outcome && (
        <Step
          tone={toneOf(instance.outcome)}
          title={t(`common:status.${instance.outcome as "approved"}`)}
          aside={<Time at={instance.ended} />}
        />
      )}
    </ol>
  );
}

function DeedLine({ deed, stepName }: { deed: Deed; stepName: StepName }) {
  const { t } = useTranslation(["everyone", "common"]);
  const names = useNames("users", deed.people ?? []).join(t("common:separator"));
  const wrote = deed.text ? t("timeline.commented") : t("timeline.attached");
  return (
    <span className="deed">
      <PersonName id={deed.by} />{" "}
      {deed.action
        ? t(`timeline.record.${deed.action}`, { names, step: stepName(deed.step), version: deed.version ?? "" })
        : wrote}
    </span>
  );
}

function toneOfRound(tasks: Task[]): Tone {
  if (tasks.some((task) => !task.closed)) return "blue";
  const last = tasks
    .filter((task) => toneOf(task.state) !== "grey")
    .sort((a, b) => (a.sequence ?? 0) - (b.sequence ?? 0))
    .at(-1);
  return last && (last.state === "returned" || !last.superseded) ? toneOf(last.state) : "grey";
}

function RoundStep({ round, request, route, stepName }: Omit<Props, "entries"> & { round: Round; stepName: StepName }) {
  const { t } = useTranslation("everyone");
  const tasks = round.seats.map(({ task }) => task);
  const node = tasks[0]?.node;
  const count = request.rounds.find(({ visit }) => visit === round.sequence);
  const waiting = count && route.find((step) => step.current && step.node === node)?.people;
  const tone = toneOfRound(tasks);
  const superseded = tone === "grey" && tasks.some((task) => task.superseded && toneOf(task.state) !== "grey");
  return (
    <Step
      tone={tone}
      title={stepName(node)}
      tags={
        <>
          {count && <VoteRule {...count} />}
          {count && count.need > 1 && (
            <Tag tone="blue">{t("timeline.votes", { approved: count.approved, need: count.need })}</Tag>
          )}
          {superseded && <Tag>{t("timeline.superseded")}</Tag>}
        </>
      }
    >
      {round.seats.map(({ task, deeds }) => (
        <Seat key={task.id} task={task} deeds={deeds} stepName={stepName} />
      ))}
      {waiting
        ?.filter((id) => !tasks.some((task) => task.assignee === id))
        .map((id) => (
          <div key={id} className="step-line">
            <Person id={id} />
            <Tag>{t("timeline.queued")}</Tag>
          </div>
        ))}
    </Step>
  );
}

function Seat({ task, deeds, stepName }: { task: Task; deeds: Deed[]; stepName: StepName }) {
  const { t } = useTranslation("everyone");
  const { basis, position, signature } = task.seat ?? {};
  const doer = useName("users", task.doneBy);
  const holder = task.assignee ?? task.doneBy;
  return (
    <div className="seat">
      <div className="step-line">
        {holder || basis ? (
          <Person id={holder} />
        ) : (
          <>
            <span>
              <Names kind="users" ids={task.candidateUsers} />
            </span>
            <Names kind="groups" ids={task.candidateGroups} />
          </>
        )}
        <SeatState task={task} />
        {position && <Tag>{t(`timeline.position.${position as "before"}`)}</Tag>}
        <span className="step-aside small muted">
          {!task.closed && task.due && `${t("request.due")} `}
          <Time at={task.closed ?? task.due} />
        </span>
      </div>
      {isBasis(basis) && <p className="small muted">{t(`timeline.basis.${basis}`, { name: doer })}</p>}
      {deeds.map((deed) => (
        <div key={deed.sequence} className="remark prose">
          {(deed.action || deed.by !== holder) && (
            <p className="small muted">
              <DeedLine deed={deed} stepName={stepName} />
              {deed.at !== task.closed && (
                <>
                  {" "}
                  · <Time at={deed.at} />
                </>
              )}
            </p>
          )}
          {deed.text}
        </div>
      ))}
      {signature && <img className="signature" src={fileAddress(signature)} alt={t("timeline.signature")} />}
    </div>
  );
}

function Copies({ copies }: { copies: Schemas["Copy"][] }) {
  const { t } = useTranslation("everyone");
  const { by, stepName, sent, reason } = copies[0] ?? {};
  const name = useName("users", by);
  return (
    <Step
      tone="grey"
      icon={<SendOutlined />}
      title={by ? t("timeline.copiedBy", { name }) : stepName || t("timeline.copy")}
      tags={!by && stepName && stepName !== t("timeline.copy") && <Tag>{t("timeline.copy")}</Tag>}
      aside={<Time at={sent} />}
    >
      {copies.map((copy) => (
        <div key={copy.sequence} className="step-line">
          <Person id={copy.user} />
          <Tag tone={copy.read ? "green" : "grey"}>{t(copy.read ? "timeline.read" : "timeline.unread")}</Tag>
        </div>
      ))}
      {reason && <p className="remark prose">{reason}</p>}
    </Step>
  );
}
