import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { RefusalText } from "../../ui/errors";
import { Tag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { useTexts } from "../texts";
import type { Group } from "./tally";

export const stepName = (step?: Schemas["Step"]) => step?.name || step?.node || "";

/** What happens, or has happened, to each kind of instance: the refused ones first. */
export function Outcomes({ groups, tried }: { groups: Group[]; tried: boolean }) {
  const refusedFirst = groups.toSorted((a, b) => Number(!a.members[0].refusal) - Number(!b.members[0].refusal));
  return (
    <ul className="bare admin-list">
      {refusedFirst.map((group) => (
        <Outcome key={group.key} group={group} tried={tried} />
      ))}
    </ul>
  );
}

function Outcome({ group: { count, members }, tried }: { group: Group; tried: boolean }) {
  const t = useTexts();
  const [{ done, refusal, changes = [] }] = members;
  const verdict = refusal ? "refused" : !done ? "stayed" : tried ? "movable" : "moved";
  return (
    <li className="admin-outcome">
      <div>
        <Tag tone={refusal ? "red" : done ? "green" : "grey"}>{t(`move.verdicts.${verdict}`, { count })}</Tag>
      </div>
      {refusal && (
        <p>
          <RefusalText refusal={refusal} />
        </p>
      )}
      {done && changes.length === 0 && <p>{t("move.noChange")}</p>}
      {changes.map(({ kind, step, to, field = "", due }) => (
        <p key={`${kind} ${step?.node} ${field} ${due}`}>
          {t(`move.changes.${kind}`, { step: stepName(step), to: stepName(to), field })} <Time at={due} />
        </p>
      ))}
      <details className="small">
        <summary>{t("move.which")}</summary>
        {members.map(({ instance, title, number, refusal }) => (
          <p key={instance}>
            <Link to={`/admin/instances/${instance}`} target="_blank">
              {[title, number].filter(Boolean).join(" · ") || instance}
            </Link>{" "}
            <span className="muted" lang="en">
              {refusal?.message}
            </span>
          </p>
        ))}
        {count > members.length && <p className="muted">{t("move.more", { count: count - members.length })}</p>}
      </details>
    </li>
  );
}
