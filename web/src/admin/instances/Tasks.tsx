import { Form, Select } from "antd";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { useName } from "../../api/names";
import { usePages } from "../../api/queries";
import { Names, Person } from "../../ui/Person";
import { Empty, PagedList } from "../../ui/states";
import { Tag, TaskStateTag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { CommentField, Dialog, OnePerson, required } from "../parts/Dialog";
import { RowButton, Table } from "../parts/Table";
import { useTexts } from "../texts";

type Task = Schemas["Task"];
type Action = "approve" | "reject" | "return" | "transfer" | "assign";
type Choice = { task: Task; action: Action; options?: Schemas["TaskOptions"] };

export function Tasks(props: { instance: string; request: Schemas["Request"]; steers: boolean }) {
  const { instance, request, steers } = props;
  const t = useTexts();
  const [choice, setChoice] = useState<Choice>();
  const pages = usePages(
    ["admin", "tasks", instance],
    (after) => api.get("/tasks", { query: { instance, set: "all", after } }),
    {
      poll: true,
    },
  );
  const buttons = (task: Task) => {
    if (task.closed) return null;
    const options = request.tasks.find((options) => options.task === task.id);
    const offered: Action[] = (["approve", "reject", "return"] as const).filter((action) =>
      options?.override?.includes(action),
    );
    if (options?.actions.includes("transfer") || options?.override?.includes("transfer")) offered.push("transfer");
    else if (steers && !task.seat && !task.suspended) offered.push("assign");
    return offered.map((action) => (
      <RowButton key={action} onClick={() => setChoice({ task, action, options })}>
        {t(`tasks.${action}`)}
      </RowButton>
    ));
  };
  return (
    <>
      <PagedList pages={pages} empty={<Empty text={t("tasks.none")} />}>
        {(tasks) => (
          <Table
            rows={tasks}
            rowKey={({ id }) => id}
            columns={[
              { title: t("step"), cell: ({ name, node }) => name || (node === "applicant" ? t("applicant") : node) },
              { title: t("tasks.holder"), cell: (task) => <Holder task={task} /> },
              { title: t("status"), kind: "tight", cell: ({ state }) => <TaskStateTag state={state} /> },
              { title: t("tasks.since"), kind: "tight", cell: ({ created }) => <Time at={created} /> },
              { title: t("tasks.closed"), kind: "tight", cell: ({ closed }) => <Time at={closed} /> },
              {
                title: t("due"),
                kind: "tight",
                cell: ({ due, closed }) =>
                  due &&
                  !closed && (
                    <span>
                      <Time at={due} /> {Date.parse(due) < Date.now() && <Tag tone="red">{t("tasks.overdue")}</Tag>}
                    </span>
                  ),
              },
              { title: t("actions"), kind: "buttons", cell: buttons },
            ]}
          />
        )}
      </PagedList>
      {choice && <TaskDialog {...choice} onClose={() => setChoice(undefined)} />}
    </>
  );
}

function Holder({ task }: { task: Task }) {
  const holder = task.doneBy ?? task.assignee;
  if (holder) return <Person id={holder} />;
  return (
    <span>
      <Names kind="users" ids={task.candidateUsers} /> <Names kind="groups" ids={task.candidateGroups} />
    </span>
  );
}

function TaskDialog({ task, action, options, onClose }: Choice & { onClose: () => void }) {
  const t = useTexts();
  const name = useName("users", task.assignee);
  const path = { id: task.id };
  const moves = action === "transfer" || action === "assign";
  const run = ({ to, comment }: { to: string; comment?: string }, key: string) => {
    if (action === "assign") return api.post("/tasks/{id}/assign", { path, body: { assignee: to }, key });
    if (action === "transfer") return api.post("/tasks/{id}/transfer", { path, body: { to, comment }, key });
    if (action === "return")
      return api.post("/tasks/{id}/return", { path, body: { for: task.assignee, to, comment }, key });
    return api.post(`/tasks/{id}/${action}`, {
      path,
      body: { for: task.assignee, comment, version: options?.version },
      key,
    });
  };
  const targets = options?.returnTargets?.map(({ node, name }) => ({
    value: node,
    label: node === "applicant" ? t("applicant") : name || node,
  }));
  return (
    <Dialog
      title={t(`tasks.${action}`)}
      note={!moves && t("tasks.override", { name })}
      confirm={t("common:ok")}
      danger={action === "reject"}
      run={run}
      onClose={onClose}
    >
      {moves && (
        <Form.Item name="to" label={t("tasks.to")} rules={required}>
          <OnePerson exclude={[task.assignee ?? ""]} />
        </Form.Item>
      )}
      {action === "return" && (
        <Form.Item name="to" label={t("step")} rules={required}>
          <Select virtual={false} options={targets} />
        </Form.Item>
      )}
      {action !== "assign" && <CommentField needed={!moves} />}
    </Dialog>
  );
}
