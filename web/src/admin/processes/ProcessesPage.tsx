import { UploadOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { Button } from "antd";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { usePages } from "../../api/queries";
import { RestoreButton } from "../../design/models/RestoreButton";
import { useMe } from "../../shell/session";
import { Diagram } from "../../ui/Diagram";
import { Sheet } from "../../ui/Sheet";
import { Empty, Loaded, PagedList } from "../../ui/states";
import { Tag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { useFilters } from "../../ui/useFilters";
import { Dialog } from "../parts/Dialog";
import { Section } from "../parts/Section";
import { type Column, RowButton, Table } from "../parts/Table";
import { useTexts } from "../texts";
import { MoveDialog } from "../versions/MoveDialog";
import { UploadSheet } from "./UploadSheet";

type Definition = Schemas["Definition"];

export default function ProcessesPage() {
  const t = useTexts();
  const [uploading, setUploading] = useState(false);
  const [{ process }, change] = useFilters("process");
  const upload = (
    <Button type="primary" icon={<UploadOutlined aria-hidden />} onClick={() => setUploading(true)}>
      {t("processes.upload")}
    </Button>
  );
  return (
    <Section name="processes" actions={upload}>
      <div className="card stack">
        <Definitions process={process} onVersions={(process) => change({ process })} />
      </div>
      {uploading && <UploadSheet onClose={() => setUploading(false)} />}
    </Section>
  );
}

/** The newest version of each process, or all the versions of one. */
function Definitions({ process, onVersions }: { process?: string; onVersions: (key: string) => void }) {
  const t = useTexts();
  const [shown, setShown] = useState<Definition>();
  const [switching, setSwitching] = useState<Definition>();
  const [moving, setMoving] = useState<Definition>();
  const mayMove = useMe().has("administrator");
  const pages = usePages(["admin", "definitions", process], (after) =>
    api.get("/definitions", { query: { key: process, latest: !process, withLive: Boolean(process), after } }),
  );
  const verb = switching?.disabled ? "enable" : "disable";
  const liveColumn: Column<Definition> = {
    title: t("processes.live"),
    kind: "tight",
    cell: ({ live = 0 }) => t("processes.liveCount", { count: live }),
  };
  return (
    <>
      {process && (
        <div className="row">
          <h2 className="grow">{t("processes.versionsOf", { name: pages.items[0]?.name || process })}</h2>
          <Button onClick={() => onVersions("")}>{t("processes.all")}</Button>
        </div>
      )}
      <PagedList pages={pages} empty={<Empty text={t("processes.none")} />}>
        {(definitions) => (
          <Table
            rows={definitions}
            rowKey={({ id }) => id}
            columns={[
              {
                title: t("process"),
                cell: (definition) => (
                  <>
                    <button type="button" className="plain admin-link" onClick={() => setShown(definition)}>
                      {definition.name || definition.key}
                    </button>
                    <div className="muted small">{definition.key}</div>
                  </>
                ),
              },
              { title: t("processes.category"), cell: ({ category }) => category },
              { title: t("processes.version"), kind: "tight", cell: ({ version }) => `v${version}` },
              {
                title: t("status"),
                kind: "tight",
                cell: ({ id, disabled }) => {
                  if (disabled) return <Tag>{t("disabled")}</Tag>;
                  if (process && id !== definitions[0]?.id) return <Tag>{t("processes.earlier")}</Tag>;
                  return <Tag tone="green">{t(process ? "processes.current" : "enabled")}</Tag>;
                },
              },
              ...(process ? [liveColumn] : []),
              { title: t("processes.deployed"), kind: "tight", cell: ({ deployed }) => <Time at={deployed} /> },
              {
                title: t("actions"),
                kind: "buttons",
                cell: (definition) => (
                  <>
                    {!process && (
                      <RowButton onClick={() => onVersions(definition.key)}>{t("processes.versions")}</RowButton>
                    )}
                    {process && <RestoreButton definition={definition} />}
                    {process && mayMove && definitions.length > 1 && Boolean(definition.live) && (
                      <RowButton onClick={() => setMoving(definition)}>{t("move.instances")}</RowButton>
                    )}
                    <Button
                      type="link"
                      size="small"
                      download
                      href={api.url("/deployments/{id}/resources/{name}", {
                        path: { id: definition.deployment, name: definition.resource },
                      })}
                    >
                      {t("download")}
                    </Button>
                    <RowButton danger={!definition.disabled} onClick={() => setSwitching(definition)}>
                      {t(definition.disabled ? "enable" : "disable")}
                    </RowButton>
                  </>
                ),
              },
            ]}
          />
        )}
      </PagedList>
      {shown && <DiagramSheet definition={shown} onClose={() => setShown(undefined)} />}
      {moving && <MoveDialog subject={{ process: moving.key, from: moving }} onClose={() => setMoving(undefined)} />}
      {switching && (
        <Dialog
          title={titleOf(switching)}
          note={t(`processes.${verb}Note`)}
          confirm={t(verb)}
          danger={!switching.disabled}
          run={(_, key) => api.post(`/definitions/{process}/${verb}`, { path: { process: switching.id }, key })}
          onClose={() => setSwitching(undefined)}
        />
      )}
    </>
  );
}

const titleOf = ({ name, key, version }: Definition) => `${name || key} v${version}`;

function DiagramSheet({ definition, onClose }: { definition: Definition; onClose: () => void }) {
  const xml = useQuery({
    queryKey: ["admin", "bpmn", definition.id],
    queryFn: () => api.text("/definitions/{process}/bpmn", { path: { process: definition.id } }),
    staleTime: "static",
  });
  return (
    <Sheet title={titleOf(definition)} width={1100} onClose={onClose}>
      <Loaded query={xml}>{(xml) => <Diagram xml={xml} />}</Loaded>
    </Sheet>
  );
}
