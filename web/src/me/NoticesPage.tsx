import { Button } from "antd";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api, type Schemas } from "../api/client";
import { useName } from "../api/names";
import { useCommand, usePages } from "../api/queries";
import { useUnreadNotices } from "../shell/session";
import { ErrorAlert } from "../ui/errors";
import { Page } from "../ui/Page";
import { Avatar } from "../ui/Person";
import { Empty, PagedList } from "../ui/states";
import { StatusTag } from "../ui/Tag";
import { Time } from "../ui/Time";
import "./me.css";

export default function NoticesPage() {
  const { t } = useTranslation(["everyone", "common"]);
  const pages = usePages(["notices", "list"], (after) => api.get("/me/notices", { query: { after } }), { poll: true });
  const read = useCommand((notices: string[] | undefined) => api.post("/me/notices/read", { body: { notices } }));
  return (
    <Page
      narrow
      title={t("common:nav.notices")}
      actions={
        <Button type="link" disabled={!useUnreadNotices()} onClick={() => read.mutate(undefined)}>
          {t("notices.readAll")}
        </Button>
      }
    >
      <ErrorAlert error={read.error} />
      <div className="card flush">
        <PagedList pages={pages} empty={<Empty text={t("notices.none")} />}>
          {(notices) =>
            notices.map((notice) => (
              <Notice key={notice.id} notice={notice} onOpen={() => notice.read || read.mutate([notice.id])} />
            ))
          }
        </PagedList>
      </div>
    </Page>
  );
}

function Notice({ notice, onOpen }: { notice: Schemas["Notice"]; onOpen: () => void }) {
  const { t } = useTranslation("everyone");
  const applicant = useName("users", notice.applicant);
  const by = useName("users", notice.by);
  const face = notice.by ?? notice.applicant;
  return (
    <Link
      className="cell notice"
      to={notice.task ? `/tasks/${notice.task}` : `/requests/${notice.instance}`}
      onClick={onOpen}
    >
      {face && <Avatar id={face} size={36} />}
      <div className="grow">
        <p className={notice.read ? undefined : "notice-new"}>
          {t(`notices.kind.${notice.kind}`, { applicant: notice.applicant ? applicant : notice.processName, by })}{" "}
          <StatusTag of={{ outcome: notice.outcome }} />
        </p>
        <p className="small muted clip">{notice.title || notice.processName}</p>
        {notice.comment && <p className="small muted clip">“{notice.comment}”</p>}
        <p className="small muted">
          <Time at={notice.time} />
        </p>
      </div>
      {!notice.read && <span className="dot" role="img" aria-label={t("inbox.unread")} />}
    </Link>
  );
}
