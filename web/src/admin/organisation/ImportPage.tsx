import { DownloadOutlined } from "@ant-design/icons";
import { useMutation } from "@tanstack/react-query";
import { Alert, Button, Checkbox } from "antd";
import { useState } from "react";
import { Link } from "react-router";
import { api, problemOf, type Schemas } from "../../api/client";
import { Names } from "../../ui/Person";
import { Loading } from "../../ui/states";
import { Tag } from "../../ui/Tag";
import { Dialog, Refusal } from "../parts/Dialog";
import { FileDrop, Problems, saveFile } from "../parts/files";
import { Choice } from "../parts/filters";
import { Facts, Panel, Section } from "../parts/Section";
import { Table } from "../parts/Table";
import { useTerms, useTexts } from "../texts";
import { FirstPasswords } from "./FirstPasswords";

type Report = Schemas["Report"];
type Asked = { file?: File; encoding: string; disableUnlisted: boolean };

const encodings = [
  { value: "utf-8", label: "UTF-8" },
  { value: "gb18030", label: "GB18030 (GBK)" },
  { value: "big5", label: "Big5" },
  { value: "windows-1252", label: "Windows-1252" },
];
const mostNamed = 50;
const byteOrderMark = "\ufeff"; // without it, Excel takes UTF-8 for the system's encoding

const send = ({ file, ...options }: Asked, dryRun: boolean) =>
  api.post("/directory/import", { query: { ...options, name: file?.name, dryRun }, body: file });

export default function ImportPage() {
  const t = useTexts();
  const [asked, setAsked] = useState<Asked>({ encoding: "utf-8", disableUnlisted: false });
  const [confirming, setConfirming] = useState(false);
  const [imported, setImported] = useState<Report>();
  const trial = useMutation({ mutationFn: (asked: Asked) => send(asked, true) });
  const ask = (change: Partial<Asked>) => {
    const next = { ...asked, ...change };
    setAsked(next);
    setImported(undefined);
    if (next.file) trial.mutate(next);
  };
  const problems = problemOf(trial.error)?.problems;
  const template = (
    <Button
      icon={<DownloadOutlined aria-hidden />}
      onClick={() =>
        saveFile(t("import.templateName"), new Blob([byteOrderMark, t("import.templateText")], { type: "text/csv" }))
      }
    >
      {t("import.template")}
    </Button>
  );
  return (
    <Section name="organisation">
      <Panel title={t("import.title")} actions={template}>
        <p className="muted">{t("import.help")}</p>
        <FileDrop
          file={asked.file}
          accept=".xlsx,.csv,.tsv,.txt"
          hint={t("import.formats")}
          onChange={(file) => ask({ file })}
        />
        <div className="admin-filters">
          <Checkbox
            className="admin-panel-title"
            checked={asked.disableUnlisted}
            onChange={({ target }) => ask({ disableUnlisted: target.checked })}
          >
            {t("import.disableUnlisted")}
          </Checkbox>
          {asked.file && !/\.xlsx$/i.test(asked.file.name) && (
            <Choice
              needed
              label={t("import.encoding")}
              value={asked.encoding}
              options={encodings}
              onChange={(encoding) => ask({ encoding })}
            />
          )}
        </div>
        {trial.isPending && <Loading />}
        {problems ? (
          <Alert type="error" showIcon title={t("import.faulty")} />
        ) : (
          <Refusal error={trial.error} explain={{ encoding: t("import.wrongEncoding"), invalid: t("import.faulty") }} />
        )}
        {problems && <Problems problems={problems} />}
        {imported && (
          <Alert
            type="success"
            showIcon
            title={t("import.done")}
            action={<Link to="/admin/organisation">{t("import.seePeople")}</Link>}
          />
        )}
        {imported && <Totals report={imported} />}
        {imported && imported.users.added.length > 0 && (
          <div>
            <FirstPasswords />
          </div>
        )}
      </Panel>
      {trial.data && (
        <Panel
          title={t("import.preview")}
          actions={
            <Button type="primary" onClick={() => setConfirming(true)}>
              {t("import.apply")}
            </Button>
          }
        >
          <Preview report={trial.data} />
        </Panel>
      )}
      {confirming && trial.data && (
        <Dialog
          title={t("import.apply")}
          confirm={t("import.apply")}
          danger={trial.data.disabled.length > 0}
          run={() => send(asked, false)}
          onDone={(report) => {
            setConfirming(false);
            ask({ file: undefined });
            setImported(report);
            trial.reset();
          }}
          onClose={() => setConfirming(false)}
        >
          <Totals report={trial.data} />
        </Dialog>
      )}
    </Section>
  );
}

function Totals({ report }: { report: Report }) {
  const t = useTexts();
  const line = ({ added, changed, unchanged }: Schemas["Changes"]) =>
    t("import.changes", { added: added.length, changed: changed.length, unchanged });
  const { disabled } = report;
  return (
    <>
      <Facts
        facts={[
          [t("tabs.people"), line(report.users)],
          [t("people.departments"), line(report.departments)],
          [t("tabs.labels"), line(report.labels)],
        ]}
      />
      {disabled.length > 0 && (
        <Alert
          type="warning"
          showIcon
          title={t("import.disabled", { count: disabled.length })}
          description={
            <>
              <Names kind="users" ids={disabled.slice(0, mostNamed)} />
              {disabled.length > mostNamed && "…"}
            </>
          }
        />
      )}
    </>
  );
}

function Preview({ report }: { report: Report }) {
  const t = useTexts();
  const term = useTerms();
  const line = (words: string[] = []) => words.join(t("common:separator"));
  const effect = ({ id }: { id: string }) => {
    const fields = report.users.changed.find((changed) => changed.id === id)?.fields;
    if (fields)
      return (
        <span>
          <Tag tone="orange">{t("import.changed")}</Tag>{" "}
          <span className="small">{line(fields.map((field) => term("column", field)))}</span>
        </span>
      );
    return report.users.added.includes(id) ? (
      <Tag tone="green">{t("import.added")}</Tag>
    ) : (
      <Tag>{t("import.unchanged")}</Tag>
    );
  };
  const superior = (id?: string) =>
    id && (report.preview.find((user) => user.id === id)?.name ?? <Names kind="users" ids={[id]} />);
  return (
    <>
      <p className="muted">{t("import.notYet")}</p>
      <Totals report={report} />
      <Problems problems={report.warnings} />
      <h3>{t("import.columns")}</h3>
      <ul className="bare row wrap">
        {report.columns.map(({ sheet, column, heading, meaning }) => (
          <li key={`${sheet} ${column}`} className="admin-block small">
            {heading} <span className="muted">→ {term("column", meaning)}</span>
          </li>
        ))}
      </ul>
      {report.preview.length > 0 && (
        <>
          <h3>{t("import.first")}</h3>
          <Table
            rows={report.preview}
            rowKey={({ id }) => id}
            columns={[
              { title: t("people.name"), cell: ({ id, name }) => name || id },
              { title: t("people.id"), cell: ({ id }) => id },
              {
                title: t("people.departments"),
                cell: ({ departments }) => departments && <Names kind="departments" ids={departments} />,
              },
              { title: t("people.reportsTo"), cell: ({ reportsTo }) => superior(reportsTo) },
              { title: t("labels.role"), cell: ({ roles }) => roles && <Names kind="roles" ids={roles} /> },
              { title: t("import.effect"), cell: effect },
            ]}
          />
        </>
      )}
    </>
  );
}
