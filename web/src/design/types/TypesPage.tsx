import { PlusOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { Dialog } from "../../admin/parts/Dialog";
import { MoreMenu } from "../../admin/parts/Table";
import { api } from "../../api/client";
import { type Field, labelOf } from "../../form/values";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/Tag";
import { NodeIcon } from "./NodeIcon";
import { useTexts } from "./texts";
import { type NodeType, translated, useNodeTypes } from "./useNodeTypes";

export default function TypesPage() {
  const t = useTexts();
  const navigate = useNavigate();
  const types = useNodeTypes();
  const add = (
    <Button type="primary" icon={<PlusOutlined aria-hidden />} onClick={() => navigate("/design/types/edit")}>
      {t("add")}
    </Button>
  );
  return (
    <Page title={t("title")} actions={add}>
      <p className="muted">{t("about")}</p>
      <Loaded query={types}>
        {(stored) => {
          const all = stored.map(translated);
          const categoryOf = (type: NodeType) => type.category || t("otherCategory");
          return [...new Set(all.map(categoryOf))].map((category) => (
            <section key={category} className="stack" aria-label={category}>
              <h2>{category}</h2>
              <ul className="bare type-cards">
                {all.map((type) => categoryOf(type) === category && <TypeCard key={type.key} type={type} />)}
              </ul>
            </section>
          ));
        }}
      </Loaded>
    </Page>
  );
}

function TypeCard({ type }: { type: NodeType }) {
  const t = useTexts();
  const navigate = useNavigate();
  const [removing, setRemoving] = useState(false);
  const { key, name, runs, formConfig } = type;
  // Whoever writes the worker needs the keys.
  const nameOf = (field: Field) => (runs.topic && field.label ? `${field.label} (${field.field})` : labelOf(field));
  const editor = `/design/types/edit/${encodeURIComponent(key)}`;
  return (
    <li className="card type-card">
      <span className="type-icon">
        <NodeIcon name={type.icon} />
      </span>
      <div className="stack grow">
        <h3>{type.builtIn ? name : <Link to={editor}>{name}</Link>}</h3>
        {type.description && <p>{type.description}</p>}
        <p className="small muted">{runs.topic ? t("servedBy", { topic: runs.topic }) : t("servedByEngine")}</p>
        {formConfig.length > 0 && (
          <p className="small muted">{t("settings", { names: formConfig.map(nameOf).join(t("common:separator")) })}</p>
        )}
      </div>
      {type.builtIn ? (
        <Tag>{t("builtIn")}</Tag>
      ) : (
        <MoreMenu
          name={name}
          choices={[
            { key: "edit", label: t("edit") },
            { key: "remove", label: t("common:remove"), danger: true },
          ]}
          onChoose={(choice) => (choice === "edit" ? navigate(editor) : setRemoving(true))}
        />
      )}
      {removing && (
        <Dialog
          danger
          title={t("common:removeName", { name })}
          note={t("removeNote")}
          confirm={t("common:remove")}
          run={() => api.delete("/node-types/{key}", { path: { key } })}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
