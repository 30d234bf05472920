import { Alert } from "antd";
import { useTranslation } from "react-i18next";
import { PersonName } from "../ui/Person";
import { type History, isApplicant } from "./timeline";

/** Tells the applicant that the request is theirs again, with what was said as it was sent back. */
export function BackWithYou({ tasks, comments }: Pick<History, "tasks" | "comments">) {
  const { t } = useTranslation(["everyone", "common"]);
  const since = tasks.find((task) => isApplicant(task) && !task.closed)?.created;
  const reason = comments.find(({ at, task }) => task && at === since);
  const title = (
    <>
      <p>{t("request.withYou")}</p>
      {reason && (
        <p className="prose">
          <strong>
            <PersonName id={reason.by} />
          </strong>
          {t("common:colon")}
          {reason.text}
        </p>
      )}
    </>
  );
  return <Alert type="warning" showIcon className="no-print" title={title} />;
}
