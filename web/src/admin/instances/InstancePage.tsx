import { useQuery } from "@tanstack/react-query";
import { Alert, Button, Tabs } from "antd";
import { useMemo, useState } from "react";
import { Link, useParams } from "react-router";
import { api, type Schemas } from "../../api/client";
import { pollInterval, readAll } from "../../api/queries";
import { useMe } from "../../shell/session";
import { Diagram } from "../../ui/Diagram";
import { Page } from "../../ui/Page";
import { Person } from "../../ui/Person";
import { Loaded } from "../../ui/states";
import { StatusTag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { useFilters } from "../../ui/useFilters";
import { usePhone } from "../../ui/usePhone";
import { useProcesses } from "../parts/filters";
import { useModel } from "../parts/model";
import { Facts } from "../parts/Section";
import { useTexts } from "../texts";
import { AuditTrail } from "./AuditTrail";
import { InstanceActions } from "./InstanceActions";
import { took } from "./InstanceTable";
import { Called, Executions, Jobs } from "./internals";
import { RetryDialog, useInstance } from "./RetryDialog";
import { Tasks } from "./Tasks";
import { VariableTable } from "./variables";

export default function InstancePage() {
  const t = useTexts();
  const { id = "" } = useParams();
  const { nameOf } = useProcesses();
  const instance = useInstance(id, pollInterval);
  const request = useQuery({
    queryKey: ["admin", "request", id],
    queryFn: () => api.get("/instances/{id}/request", { path: { id } }),
    refetchInterval: pollInterval,
  });
  return (
    <Page
      title={instance.data?.title || nameOf(instance.data?.process) || t("sections.instances")}
      back="/admin/instances"
    >
      <Loaded query={instance}>
        {(instance) => (
          <Loaded query={request}>{(request) => <Detail key={id} instance={instance} request={request} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function Detail({ instance, request }: { instance: Schemas["Instance"]; request: Schemas["Request"] }) {
  const t = useTexts();
  const me = useMe();
  const phone = usePhone();
  const { id } = instance;
  const model = useModel(instance);
  const [{ tab }, change] = useFilters("tab");
  const [retrying, setRetrying] = useState<Schemas["Job"]>();
  const jobs = useQuery({
    queryKey: ["admin", "incidents of", id],
    queryFn: () => readAll((paging) => api.get("/jobs", { query: { instance: id, incidents: true, ...paging } })),
    refetchInterval: pollInterval,
  });
  const live = instance.status !== "ended";
  // Once it has ended no path stands, and history tells which way it went.
  const visits = useQuery({
    queryKey: ["admin", "visits", id],
    enabled: !live,
    queryFn: () => readAll((query) => api.get("/instances/{id}/activities", { path: { id }, query })),
  });
  const marks = useMemo(
    () =>
      Object.fromEntries([
        ...(live ? [] : (visits.data ?? [])).filter((visit) => visit.instance === id).map(({ node }) => [node, "done"]),
        ...request.standing.map((node) => [node, "done"]),
        ...request.active.map((node) => [node, "active"]),
        ...(jobs.data ?? []).filter((job) => job.instance === id).map(({ node }) => [node, "failed"]),
      ]),
    [request, jobs.data, visits.data, live, id],
  );
  const steers = live && request.actions.includes("terminate");
  const panels = {
    tasks: <Tasks instance={id} request={request} steers={steers} />,
    variables: (
      <VariableTable
        variables={instance.variables ?? {}}
        form={request.form}
        save={steers ? (body, key) => api.patch("/instances/{id}/variables", { path: { id }, body, key }) : undefined}
      />
    ),
    executions: live && <Executions instance={id} model={model} steers={steers} />,
    jobs: live && <Jobs instance={id} model={model} onRetry={setRetrying} />,
    called: <Called instance={id} />,
    audit: <AuditTrail instance={id} model={model} />,
  };
  const items = Object.entries(panels).flatMap(([key, children]) =>
    children ? [{ key, children, label: t(`instances.panels.${key as keyof typeof panels}`) }] : [],
  );
  return (
    <>
      <section className="card stack">
        <div className="row wrap">
          <StatusTag of={instance} />
          <span className="admin-panel-title row wrap admin-links">
            <Link to={`/requests/${id}`}>{t("instances.openRequest")}</Link>
            {instance.parent && <Link to={`/admin/instances/${instance.parent}`}>{t("instances.parent")}</Link>}
            {me.has("administrator") && !instance.parent && (
              <Link to={`/admin/callbacks?instance=${id}`}>{t("sections.callbacks")}</Link>
            )}
          </span>
          <InstanceActions instance={instance} request={request} />
        </div>
        <Facts
          facts={[
            [t("process"), useProcesses().nameOf(instance.process)],
            [t("applicant"), instance.starter && <Person key="applicant" id={instance.starter} />],
            [t("instances.number"), instance.number],
            [t("businessKey"), instance.businessKey],
            [t("instances.started"), <Time key="started" at={instance.started} full />],
            [t("instances.ended"), instance.ended && <Time key="ended" at={instance.ended} full />],
            [t("instances.took"), took(instance)],
            [t("reason"), instance.reason],
            [t("instances.id"), id],
          ]}
        />
      </section>
      {jobs.data?.slice(0, mostAlerts).map((job) => (
        <Alert
          key={job.id}
          type="error"
          showIcon
          title={
            <>
              <strong>{t("incidents.at", { step: model.nameOf(job.node) })}</strong>
              <p className="prose">{job.error}</p>
            </>
          }
          action={steers && <Button onClick={() => setRetrying(job)}>{t("retry")}</Button>}
        />
      ))}
      <div className="card flush">
        <Loaded query={model.query}>
          {({ xml }) => <Diagram xml={xml} marks={marks} height={phone ? 280 : 340} />}
        </Loaded>
      </div>
      <div className="card admin-panels">
        <Tabs
          items={items}
          activeKey={items.find(({ key }) => key === tab)?.key ?? items[0]?.key}
          onChange={(tab) => change({ tab })}
          destroyOnHidden
        />
      </div>
      {retrying && <RetryDialog job={retrying} onClose={() => setRetrying(undefined)} />}
    </>
  );
}

/** Any more incidents are among the jobs. */
const mostAlerts = 3;
