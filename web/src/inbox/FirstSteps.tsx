import { CheckOutlined, RightOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api } from "../api/client";
import { useManaged, useMe } from "../shell/session";

/** Whether the reader is an administrator of a server on which nothing has been published. */
export function useIsBeginning() {
  const published = useManaged().data?.items;
  return useMe().has("administrator") && published?.length === 0;
}

/** What an administrator has to do before anyone can make a request. */
export function FirstSteps() {
  const { t } = useTranslation("everyone");
  const { data: has } = useQuery({
    queryKey: ["first steps"],
    queryFn: async () => {
      const [people, calendars] = await Promise.all([
        api.get("/people", { query: { limit: 2 } }),
        api.get("/calendars"),
      ]);
      return { people: people.items.length > 1, calendar: calendars.items.length > 0 };
    },
  });
  const steps = [
    { name: "people", to: "/admin/organisation/import", done: has?.people },
    { name: "calendar", to: "/admin/organisation/calendars", done: has?.calendar },
    { name: "process", to: "/design/models", done: false },
  ] as const;
  return (
    <section className="card first-steps" aria-label={t("firstSteps.title")}>
      <h2>{t("firstSteps.title")}</h2>
      {steps.map(({ name, to, done }, i) => (
        <Link key={name} to={to} className="cell">
          <span className={`first-steps-mark tone-${done ? "green" : "blue"}`}>
            {done ? <CheckOutlined aria-label={t("firstSteps.done")} /> : i + 1}
          </span>
          <div className="grow">
            <b>{t(`firstSteps.${name}.title`)}</b>
            <p className="small muted">{t(`firstSteps.${name}.help`)}</p>
          </div>
          <RightOutlined aria-hidden className="muted" />
        </Link>
      ))}
    </section>
  );
}
