import { useQuery } from "@tanstack/react-query";
import { Alert, Button, Radio } from "antd";
import { useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { readAll } from "../api/queries";
import { AttachmentsContext } from "../form/Files";
import { Fact, FormView, OutsideForm } from "../form/FormView";
import { useForm } from "../form/useForm";
import { type Field, fileIds } from "../form/values";
import { DemoNext } from "../signin/demo";
import { Diagram } from "../ui/Diagram";
import { Avatar, Names, PersonName } from "../ui/Person";
import { Loaded } from "../ui/states";
import { StatusTag } from "../ui/Tag";
import { Time } from "../ui/Time";
import { Actions } from "./Actions";
import { BackWithYou } from "./BackWithYou";
import { TimelineView } from "./TimelineView";
import { buildTimeline } from "./timeline";
import { useReadNotices } from "./useReadNotices";
import { type Dossier, ownTask, type Request, useDossier } from "./useRequest";
import "./request.css";

export default function RequestView({ instance, task }: { instance: string; task?: string }) {
  return <Loaded query={useDossier(instance)}>{(dossier) => <Contents dossier={dossier} preferred={task} />}</Loaded>;
}

function Contents({ dossier, preferred }: { dossier: Dossier; preferred?: string }) {
  const { t } = useTranslation("everyone");
  const { request } = dossier;
  const { instance } = request;
  useReadNotices(instance.id);
  const task = ownTask(request, preferred);
  const asked = task?.form?.length ? task : undefined;
  const fields = (asked ?? request).form ?? [];
  const variables = instance.variables ?? {};
  const form = useForm({
    key: [instance.id, asked?.task, (asked ?? request).version],
    fields,
    saved: asked?.variables ?? variables,
    editable: ({ field }) => asked?.access?.[field] === "edit",
    evaluate: (changes) =>
      asked
        ? api.post("/tasks/{id}/evaluate", { path: { id: asked.task }, body: { variables: changes } })
        : api.post("/instances/{id}/evaluate", { path: { id: instance.id } }),
  });

  // The page follows changes, but a decision is made on the version that its reader has seen.
  const [seen, setSeen] = useState(task);
  if (task?.task !== seen?.task) {
    setSeen(task);
    form.reset();
  }

  // A task may have a form of its own, and a process may have none.
  const whole = request.form ?? Object.keys(variables).map((field): Field => ({ field, type: "text" }));
  const rest = whole.filter(({ field }) => !fields.some((other) => other.field === field));
  const holders = [
    ...new Set(dossier.tasks.flatMap(({ state, assignee }) => (state === "open" && assignee ? assignee : []))),
  ];
  const entries = buildTimeline(dossier, fileIds(request.form ?? [], variables));
  const formKey = task?.formKey ?? request.formKey;
  const [view, setView] = useState<"progress" | "diagram">("progress");
  // What is printed is the record of who decided.
  useEffect(() => {
    const showProgress = () => flushSync(() => setView("progress"));
    addEventListener("beforeprint", showProgress);
    return () => removeEventListener("beforeprint", showProgress);
  }, []);
  const advising = dossier.tasks.find(({ id }) => id === task?.task)?.seat?.position === "delegate";

  return (
    <AttachmentsContext value={dossier.attachments}>
      <article className="request">
        <Heading request={request} holders={holders} />
        <DemoNext holders={holders} instance={instance.id} />
        {request.actions.includes("resubmit") && <BackWithYou {...dossier} />}
        {advising && <Alert type="info" showIcon className="no-print" title={t("request.advising")} />}
        {task?.version !== seen?.version && (
          <Alert
            type="warning"
            showIcon
            title={t("request.changed")}
            action={<Button onClick={() => setSeen(task)}>{t("request.acknowledge")}</Button>}
          />
        )}
        <div className={`request-parts showing-${view}`}>
          {(rest.length + fields.length > 0 || formKey) && (
            <section className="card" aria-label={t("request.details")}>
              <h2>{t("request.details")}</h2>
              <div className="stack">
                <OutsideForm formKey={formKey} />
                {rest.map((field) => (
                  <Fact key={field.field} field={field} value={variables[field.field]} />
                ))}
                <FormView form={form} />
              </div>
            </section>
          )}
          <section className="card" aria-label={t("request.progress")}>
            <div className="row request-switch">
              <h2 className="grow">{t("request.progress")}</h2>
              <Radio.Group
                className="no-print"
                size="small"
                optionType="button"
                value={view}
                onChange={({ target }) => setView(target.value)}
                options={[
                  { value: "progress", label: t("request.timeline") },
                  { value: "diagram", label: t("request.diagram") },
                ]}
              />
            </div>
            {view === "diagram" ? (
              <PathTaken request={request} />
            ) : (
              <TimelineView request={request} entries={entries} route={dossier.route} />
            )}
          </section>
        </div>
        <Actions dossier={dossier} task={task && { ...task, version: seen?.version }} form={form} />
      </article>
    </AttachmentsContext>
  );
}

function Heading({ request: { instance, department }, holders }: { request: Request; holders: string[] }) {
  const { t } = useTranslation("everyone");
  const title = instance.title || instance.processName || instance.process;
  const above = [instance.processName !== title && instance.processName, instance.number].filter(Boolean).join(" · ");
  return (
    <header className="card stack">
      <div>
        {above && <p className="small muted">{above}</p>}
        {!instance.number && <p className="small muted only-print">{t("request.printedId", { id: instance.id })}</p>}
        <div className="request-title">
          <h2>{title}</h2>
          <StatusTag of={instance} />
        </div>
      </div>
      <div className="row wrap request-people">
        <div className="row">
          {instance.starter && <Avatar id={instance.starter} size={36} />}
          <div>
            <PersonName id={instance.starter} />
            <p className="small muted">
              {department && (
                <>
                  <Names kind="departments" ids={[department]} />
                  {" · "}
                </>
              )}
              <Time at={instance.started} full />
            </p>
          </div>
        </div>
        {holders.length > 0 && (
          <p className="small request-holders">
            <span className="muted">{t("request.waitingFor")} </span>
            <Names kind="users" ids={holders.slice(0, 5)} />
            {holders.length > 5 && " …"}
          </p>
        )}
      </div>
    </header>
  );
}

function PathTaken({ request: { instance, active, standing } }: { request: Request }) {
  const path = { id: instance.id };
  const xml = useQuery({
    queryKey: ["bpmn", instance.definition],
    queryFn: () => api.text("/instances/{id}/bpmn", { path }),
    staleTime: "static",
  });
  const visits = useQuery({
    queryKey: ["visits", instance.id, active],
    queryFn: () => readAll((query) => api.get("/instances/{id}/activities", { path, query })),
  }).data;
  const marks = useMemo(() => {
    const passed = (visits ?? []).filter((visit) => visit.instance === instance.id && visit.ended && !visit.cancelled);
    return Object.fromEntries([
      ...[...passed.map(({ node }) => node), ...standing].map((node) => [node, "done"]),
      ...active.map((node) => [node, "active"]),
    ]);
  }, [visits, instance.id, active, standing]);
  return <Loaded query={xml}>{(text) => <Diagram xml={text} marks={marks} height={380} />}</Loaded>;
}
