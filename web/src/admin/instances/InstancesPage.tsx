import { DownloadOutlined } from "@ant-design/icons";
import { useMutation } from "@tanstack/react-query";
import { Button } from "antd";
import { useState } from "react";
import { api } from "../../api/client";
import { usePages } from "../../api/queries";
import { language } from "../../locales/i18n";
import { useMe } from "../../shell/session";
import { Empty, PagedList } from "../../ui/states";
import { Refusal } from "../parts/Dialog";
import { saveFile } from "../parts/files";
import { Section } from "../parts/Section";
import { useTexts } from "../texts";
import { MoveDialog, type Subject } from "../versions/MoveDialog";
import { InstanceFilters, useInstanceQuery } from "./InstanceFilters";
import { InstanceTable } from "./InstanceTable";

const mostCounted = 10_000;

export default function InstancesPage() {
  const t = useTexts();
  const { query, filtered } = useInstanceQuery();
  const pages = usePages(["admin", "instances", query], (after) =>
    api.get("/instances", { query: { ...query, after, count: !after, withSummary: true } }),
  );
  const exporting = useMutation({
    mutationFn: () =>
      api.blob("/instances/export", {
        query: { ...query, language: language(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone },
      }),
    onSuccess: (file) => saveFile(`${t("sections.instances")}.xlsx`, file),
  });
  const { total = 0 } = pages;
  const mayMove = useMe().has("administrator");
  const [ids, setIds] = useState<string[]>([]);
  const [moving, setMoving] = useState<Subject>();
  const chosen = pages.items.filter(({ id }) => ids.includes(id));
  const [first] = chosen;
  const action = (
    <>
      {first && (
        <Button type="primary" onClick={() => setMoving({ process: first.process, instances: chosen })}>
          {t("move.action")}
        </Button>
      )}
      <Button
        icon={<DownloadOutlined aria-hidden />}
        disabled={total === 0}
        loading={exporting.isPending}
        onClick={() => exporting.mutate()}
      >
        {t("instances.export")}
      </Button>
    </>
  );
  return (
    <Section name="instances" actions={action}>
      <Refusal error={exporting.error} explain={{ limit: t("instances.tooMany") }} />
      <div className="card stack">
        <InstanceFilters />
        <p className="muted small admin-count" role="status">
          {total > 0 && t(total < mostCounted ? "instances.count" : "instances.atLeast", { count: total })}
        </p>
        <PagedList pages={pages} empty={<Empty text={t(filtered ? "common:noMatch" : "instances.none")} />}>
          {(instances) => (
            <InstanceTable
              instances={instances}
              choice={mayMove ? { chosen, onChange: (chosen) => setIds(chosen.map(({ id }) => id)) } : undefined}
            />
          )}
        </PagedList>
      </div>
      {moving && (
        <MoveDialog
          subject={moving}
          onClose={() => {
            setMoving(undefined);
            setIds([]);
          }}
        />
      )}
    </Section>
  );
}
