import { FilterOutlined } from "@ant-design/icons";
import { Button, Checkbox } from "antd";
import { lazy, Suspense, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, NavLink, useParams, useSearchParams } from "react-router";
import { usePages } from "../api/queries";
import { NotFound } from "../shell/Fallbacks";
import { useCounts, useMe } from "../shell/session";
import { Count } from "../ui/Count";
import { useTitle } from "../ui/Page";
import { SearchBox } from "../ui/SearchBox";
import { Empty, Loading, PagedList } from "../ui/states";
import { useWide } from "../ui/usePhone";
import { BatchBar, canBatch } from "./Batch";
import { type Box, boxes, type Row, readBox, titleOf } from "./boxes";
import { Filters, useCriteria } from "./Filters";
import { FirstSteps, useIsBeginning } from "./FirstSteps";
import { RowCard } from "./RowCard";
import "./inbox.css";

const RequestView = lazy(() => import("../request/RequestView"));

export default function InboxPage() {
  const params = useParams();
  const box = boxes.find((name) => name === params.box);
  return box ? <Inbox key={box} box={box} /> : <NotFound />;
}

function Tabs() {
  const { t } = useTranslation(["everyone", "common"]);
  const counts = useCounts();
  return (
    <nav className="inbox-tabs" aria-label={t("common:nav.inbox")}>
      {boxes.map((box) => (
        <NavLink key={box} to={`/inbox/${box}`}>
          {t(`inbox.box.${box}`)}
          {box === "todo" && <Count value={counts?.todo} />}
          {box === "copied" && <Count value={counts?.unread} />}
          {box === "started" && Boolean(counts?.started) && <span className="count quiet">{counts?.started}</span>}
        </NavLink>
      ))}
    </nav>
  );
}

function Inbox({ box }: { box: Box }) {
  const { t } = useTranslation(["everyone", "common"]);
  useTitle(t(`inbox.box.${box}`));
  const me = useMe();
  const wide = useWide();
  const beginning = useIsBeginning();
  const [params, setParams] = useSearchParams();
  const search = useCriteria();
  const { filters, setFilters, criteria } = search;
  const narrowed = Boolean(filters.process || filters.state);
  const [filtering, setFiltering] = useState(narrowed);
  const [selected, setSelected] = useState<Row[]>();
  const pages = usePages(["inbox", box, criteria], (after) => readBox(box, me.id, criteria, after), {
    poll: true,
    enabled: search.ready,
  });

  // Nothing that a filter has hidden may stay selected.
  const [listed, setListed] = useState(JSON.stringify(criteria));
  if (listed !== JSON.stringify(criteria)) {
    setListed(JSON.stringify(criteria));
    setSelected(selected && []);
  }

  const isSelected = (row: Row) => selected?.some(({ key }) => key === row.key);
  const toggle = (row: Row) =>
    setSelected(selected && (isSelected(row) ? selected.filter(({ key }) => key !== row.key) : [...selected, row]));

  const open = params.get("open");
  const openTask = params.get("task") ?? undefined;
  function besideList(row: Row) {
    const next = new URLSearchParams(params);
    next.set("open", row.instance);
    if (row.task) next.set("task", row.task.id);
    return `?${next}`;
  }
  const alone = (row: Row) => (row.task ? `/tasks/${row.task.id}` : `/requests/${row.instance}`);

  // The first row is opened by its address, so that no other slides under the pointer when the list changes.
  // A copy is not, since that would mark it as read.
  const first =
    wide && !open && box !== "copied" && !pages.query.isFetching && pages.items[0] && besideList(pages.items[0]);
  useEffect(() => {
    if (first) setParams(first, { replace: true });
  }, [first, setParams]);

  const empty =
    narrowed || filters.q ? (
      <Empty text={t("common:noMatch")}>
        <Button onClick={() => setParams({})}>{t("inbox.clear")}</Button>
      </Empty>
    ) : (
      <Empty text={t(`inbox.empty.${box}`)}>
        {box !== "copied" && !beginning && <Link to="/start">{t("common:nav.start")}</Link>}
      </Empty>
    );

  return (
    <div className={wide ? "inbox split" : "inbox"}>
      <div className="inbox-list no-print">
        <header className="inbox-head">
          <h1 className="unseen">{t("common:nav.inbox")}</h1>
          <Tabs />
          <div className="row inbox-tools">
            <SearchBox label={t("inbox.search")} value={filters.q} onChange={(q) => setFilters({ q })} />
            <Button
              color={narrowed ? "primary" : "default"}
              variant="outlined"
              icon={<FilterOutlined aria-hidden />}
              aria-label={t("inbox.filter")}
              aria-expanded={filtering}
              onClick={() => setFiltering(!filtering)}
            />
            {(selected || pages.items.filter(canBatch).length > 1) && (
              <Button onClick={() => setSelected(selected ? undefined : [])}>
                {selected ? t("common:cancel") : t("batch.begin")}
              </Button>
            )}
          </div>
          {filtering && <Filters box={box} rows={pages.items} state={search} />}
        </header>
        <div className="inbox-rows">
          <PagedList pages={pages} empty={beginning && !wide ? <FirstSteps /> : empty}>
            {(rows) => (
              <ul className="bare">
                {rows.map((row) => (
                  <li key={row.key} className="inbox-row">
                    {selected && (
                      <Checkbox
                        aria-label={t("batch.select", { title: titleOf(row) })}
                        disabled={!canBatch(row)}
                        checked={isSelected(row)}
                        onChange={() => toggle(row)}
                      />
                    )}
                    <Link
                      to={wide ? besideList(row) : alone(row)}
                      replace={wide}
                      aria-current={wide && open === row.instance && openTask === row.task?.id}
                      onClick={(event) => {
                        // Where a request has a page of its own, going there would drop the selection.
                        if (!selected || wide) return;
                        event.preventDefault();
                        if (canBatch(row)) toggle(row);
                      }}
                    >
                      <RowCard row={row} />
                    </Link>
                  </li>
                ))}
              </ul>
            )}
          </PagedList>
        </div>
        {selected && (
          <BatchBar
            rows={pages.items}
            selected={selected}
            onSelect={setSelected}
            onDone={() => setSelected(undefined)}
          />
        )}
      </div>
      {wide && (
        <div key={`${open} ${openTask}`} className="inbox-detail">
          {beginning && <FirstSteps />}
          <Suspense fallback={<Loading />}>
            {open ? (
              <RequestView instance={open} task={openTask} />
            ) : (
              pages.items.length > 0 && <Empty text={t("inbox.pick")} />
            )}
          </Suspense>
        </div>
      )}
    </div>
  );
}
