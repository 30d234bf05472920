import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api, type Schemas } from "../api/client";
import { useCounts } from "../shell/session";
import { Page } from "../ui/Page";
import { colourOf } from "../ui/Person";
import { SearchBox } from "../ui/SearchBox";
import { Empty, Loaded } from "../ui/states";
import { useFilters } from "../ui/useFilters";
import "./start.css";

export default function CataloguePage() {
  const { t } = useTranslation(["everyone", "common"]);
  const [{ q = "" }, setFilters] = useFilters("q");
  const offers = useQuery({ queryKey: ["offers"], queryFn: () => api.get("/processes") });
  const drafts = useCounts()?.drafts;
  return (
    <Page
      title={t("common:nav.start")}
      actions={drafts ? <Link to="/inbox/started?state=draft">{t("start.drafts", { count: drafts })}</Link> : null}
    >
      <div className="catalogue-search">
        <SearchBox label={t("start.search")} value={q} onChange={(text) => setFilters({ q: text })} />
      </div>
      <Loaded query={offers}>
        {({ items }) => {
          const found = items.filter((offer) =>
            `${offer.name} ${offer.category ?? ""} ${offer.description ?? ""}`.toLowerCase().includes(q.toLowerCase()),
          );
          if (found.length === 0) return <Empty text={q ? t("common:noMatch") : t("start.none")} />;
          const categories = [...new Set(found.map((offer) => offer.category))].sort(); // which puts undefined last
          return categories.map((category) => (
            <section key={category ?? ""} className="card">
              {categories.some(Boolean) && <h2>{category ?? t("start.other")}</h2>}
              <div className="offers">
                {found.map((offer) => offer.category === category && <Offer key={offer.process} offer={offer} />)}
              </div>
            </section>
          ));
        }}
      </Loaded>
    </Page>
  );
}

function Offer({ offer }: { offer: Schemas["Offer"] }) {
  const name = offer.name || offer.process;
  return (
    <Link to={`/start/${encodeURIComponent(offer.process)}`} className="offer">
      <span
        aria-hidden
        className="avatar"
        data-initials={[...name][0]}
        style={{ background: colourOf(offer.process) }}
      />
      <span className="grow">
        <b>{name}</b>
        <span className="offer-description small muted">{offer.description}</span>
      </span>
    </Link>
  );
}
