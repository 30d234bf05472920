import { useTranslation } from "react-i18next";
import { useName } from "../api/names";
import { Value } from "../form/Value";
import { labelOf } from "../form/values";
import { SeatState } from "../request/SeatState";
import { useMe } from "../shell/session";
import { Person } from "../ui/Person";
import { StatusTag, Tag } from "../ui/Tag";
import { Time } from "../ui/Time";
import { type Row, titleOf } from "./boxes";

export function RowCard({ row }: { row: Row }) {
  const { t } = useTranslation("everyone");
  const me = useMe();
  const todo = row.task?.closed ? undefined : row.task;
  const holder = useName("users", todo?.assignee === me.id ? undefined : todo?.assignee);
  const step = row.task?.name && row.task.node !== "applicant" && t("inbox.atStep", { name: row.task.name });
  return (
    <div className="grow row-card">
      <div className="row">
        {row.unread && <span className="dot" role="img" aria-label={t("inbox.unread")} />}
        <b className="grow clip">{titleOf(row)}</b>
        {todo?.due && Date.parse(todo.due) < Date.now() && <Tag tone="red">{t("inbox.overdue")}</Tag>}
        {holder && <Tag>{t("inbox.standingIn", { name: holder })}</Tag>}
        {(!todo || row.status !== "running" || row.withApplicant) && <StatusTag of={row} />}
      </div>
      <div className="small">
        {row.summary?.map((field) => (
          <p key={field.field} className="clip">
            <span className="muted row-label">{labelOf(field)}</span> <Value field={field} value={field.value} />
          </p>
        ))}
      </div>
      <div className="row small muted">
        <Person id={row.starter} size={20} />
        <span className="grow clip">{todo && step}</span>
        <Time at={row.at} />
      </div>
      {row.task?.closed && (
        <div className="row small muted row-decision">
          {t("inbox.myDecision")}
          <SeatState task={row.task} />
          <span className="grow clip">{step}</span>
        </div>
      )}
    </div>
  );
}
