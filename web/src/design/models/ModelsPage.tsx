import { ImportOutlined, PlusOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { Button } from "antd";
import { useState } from "react";
import { useMe } from "../../shell/session";
import { Page } from "../../ui/Page";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Loaded } from "../../ui/states";
import { useFilters } from "../../ui/useFilters";
import { usePhone } from "../../ui/usePhone";
import { useTexts } from "../texts";
import { ImportSheet } from "./ImportSheet";
import { ModelRow } from "./ModelRow";
import { NewModelDialog } from "./NewModelDialog";
import { grouped, readRows } from "./rows";
import "./models.css";

export default function ModelsPage() {
  const t = useTexts();
  const phone = usePhone();
  const designer = useMe().has("designer");
  const [{ search }, filter] = useFilters("search");
  const [dialog, setDialog] = useState<"new" | "import">();
  const rows = useQuery({ queryKey: ["design", "rows"], queryFn: readRows, enabled: designer });
  const close = () => setDialog(undefined);
  const actions = (
    <>
      <Button icon={!phone && <ImportOutlined aria-hidden />} onClick={() => setDialog("import")}>
        {t("import.action")}
      </Button>
      {!phone && (
        <Button type="primary" icon={<PlusOutlined aria-hidden />} onClick={() => setDialog("new")}>
          {t("models.new")}
        </Button>
      )}
    </>
  );
  return (
    <Page title={t("models.title")} back={phone ? "/manage" : undefined} actions={designer && actions}>
      {designer ? (
        <>
          <div className="models-search">
            <SearchBox label={t("models.search")} value={search} onChange={(search) => filter({ search })} />
          </div>
          <Loaded query={rows}>
            {(rows) => {
              const groups = grouped(rows, search);
              if (groups.length === 0) return <Empty text={t(search ? "common:noMatch" : "models.none")} />;
              return groups.map(([category, rows]) => (
                <section key={category} className="card models">
                  <h2>{category || t("models.uncategorised")}</h2>
                  <ul className="bare">
                    {rows.map((row) => (
                      <ModelRow key={row.id} row={row} />
                    ))}
                  </ul>
                </section>
              ));
            }}
          </Loaded>
        </>
      ) : (
        <Empty text={t("admin:notForYou")} />
      )}
      {dialog === "new" && <NewModelDialog onClose={close} />}
      {dialog === "import" && <ImportSheet onClose={close} />}
    </Page>
  );
}
