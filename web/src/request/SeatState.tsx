import { useTranslation } from "react-i18next";
import { StatusTag, Tag, TaskStateTag } from "../ui/Tag";
import { isApplicant, type Task } from "./timeline";

/** The state of a task, in the words that fit what it asks for. */
export function SeatState({ task }: { task: Task }) {
  const { t } = useTranslation("everyone");
  const open = task.state === "open";
  if (isApplicant(task) && open) return <StatusTag of={{ status: "withApplicant" }} />;
  if (isApplicant(task) && task.state === "completed") return <Tag tone="green">{t("timeline.resubmitted")}</Tag>;
  if (open && task.seat?.kind !== "approve")
    return <Tag tone="blue">{t(task.assignee ? "timeline.toHandle" : "timeline.unclaimed")}</Tag>;
  if (task.state === "approved" && task.seat?.kind === "handle") return <Tag tone="green">{t("timeline.handled")}</Tag>;
  if (task.superseded && task.state === "approved") {
    return (
      <s>
        <Tag>{t("done.approve")}</Tag>
      </s>
    );
  }
  return <TaskStateTag state={task.state} />;
}
