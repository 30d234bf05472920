import { ApartmentOutlined, PlusOutlined } from "@ant-design/icons";
import { Alert, Button } from "antd";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { usePages } from "../../api/queries";
import { Avatar, Names, PersonName } from "../../ui/Person";
import { SearchBox } from "../../ui/SearchBox";
import { Sheet } from "../../ui/Sheet";
import { Empty, PagedList } from "../../ui/states";
import { Tag } from "../../ui/Tag";
import { useFilters } from "../../ui/useFilters";
import { useWide } from "../../ui/usePhone";
import { Dialog } from "../parts/Dialog";
import { Choice } from "../parts/filters";
import { Panel, Section } from "../parts/Section";
import { MoreMenu, RowButton, Table } from "../parts/Table";
import { useTexts } from "../texts";
import { DepartmentDialog, DepartmentTree } from "./DepartmentTree";
import { type LabelKind, nameOf, useDepartments, useLabels } from "./directory";
import { FirstPasswords } from "./FirstPasswords";
import { PersonDialog, rights } from "./PersonDialog";
import { PersonAction, type PersonActionName, usePersonActions } from "./personActions";

type User = Schemas["User"];

const names = ["search", "department", "role", "post", "group", "state"] as const;
const states = ["active", "disabled"] as const;
const mostLeaderless = 10;

export default function PeoplePage() {
  const t = useTexts();
  const [{ department }] = useFilters(...names);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button type="primary" icon={<PlusOutlined aria-hidden />} onClick={() => setAdding(true)}>
      {t("people.add")}
    </Button>
  );
  return (
    <Section
      name="organisation"
      actions={
        <>
          <FirstPasswords />
          {add}
        </>
      }
    >
      <Departments />
      {adding && <PersonDialog department={department} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function Departments() {
  const t = useTexts();
  const wide = useWide();
  const [{ department: id }, change] = useFilters(...names);
  const [doing, setDoing] = useState<"choose" | "add" | "edit" | "remove">();
  const department = useDepartments().data?.find((department) => department.id === id);
  const close = () => setDoing(undefined);
  const choose = (department?: string) => {
    change({ department });
    close();
  };
  const tree = <DepartmentTree chosen={id} onChoose={choose} onAdd={() => setDoing("add")} />;
  const title = department ? nameOf(department) : (id ?? t("people.everyone"));
  const actions = (
    <>
      {department && (
        <span className="muted small">
          {department.leader ? (
            <>
              {t("departments.ledBy")}
              <PersonName id={department.leader} />
            </>
          ) : (
            t("departments.noLeader")
          )}
        </span>
      )}
      {!wide && (
        <Button size="small" icon={<ApartmentOutlined aria-hidden />} onClick={() => setDoing("choose")}>
          {t("people.departments")}
        </Button>
      )}
      {department && (
        <MoreMenu
          name={title}
          choices={[
            { key: "edit", label: t("departments.edit") },
            { key: "remove", label: t("departments.remove"), danger: true },
          ]}
          onChoose={setDoing}
        />
      )}
    </>
  );
  return (
    <div className="admin-split">
      {wide && (
        <nav className="card" aria-label={t("people.departments")}>
          {tree}
        </nav>
      )}
      <Panel title={title} actions={actions}>
        {!id && (
          <Leaderless
            onChoose={(department) => {
              change({ department });
              setDoing("edit");
            }}
          />
        )}
        <People leader={department?.leader} />
      </Panel>
      {doing === "choose" && (
        <Sheet title={t("people.departments")} onClose={close}>
          {tree}
        </Sheet>
      )}
      {doing === "add" && <DepartmentDialog parent={id} onClose={close} />}
      {doing === "edit" && department && <DepartmentDialog old={department} onClose={close} />}
      {doing === "remove" && id && (
        <Dialog
          danger
          title={t("common:removeName", { name: title })}
          note={t("departments.removeNote")}
          confirm={t("common:remove")}
          run={() => api.delete("/departments/{id}", { path: { id } })}
          explain={{ state: t("departments.notEmpty") }}
          onDone={() => choose()}
          onClose={close}
        />
      )}
    </div>
  );
}

/** Points out what would stop a request, before one is made. */
function Leaderless({ onChoose }: { onChoose: (department: string) => void }) {
  const t = useTexts();
  const lacking = useDepartments().data?.filter(({ leader }) => !leader) ?? [];
  if (lacking.length === 0) return null;
  const links = (
    <div className="row wrap">
      {lacking.slice(0, mostLeaderless).map((department) => (
        <Button
          key={department.id}
          size="small"
          aria-label={`${t("departments.edit")} · ${nameOf(department)}`}
          onClick={() => onChoose(department.id)}
        >
          {nameOf(department)}
        </Button>
      ))}
      {lacking.length > mostLeaderless && "…"}
    </div>
  );
  return (
    <Alert
      type="warning"
      showIcon
      title={
        <div className="stack">
          {t("people.leaderless")}
          {links}
        </div>
      }
    />
  );
}

function LabelChoice({ kind }: { kind: LabelKind }) {
  const t = useTexts();
  const [filters, change] = useFilters(...names);
  const options = useLabels(kind).data?.map((label) => ({ value: label.id, label: nameOf(label) })) ?? [];
  // Only roles are offered at first: the others arrive in a link from their list.
  if (kind !== "role" && !filters[kind]) return null;
  return (
    <Choice
      label={t(`labels.${kind}`)}
      value={filters[kind]}
      options={options}
      onChange={(id) => change({ [kind]: id })}
    />
  );
}

function People({ leader }: { leader?: string }) {
  const t = useTexts();
  const [filters, change] = useFilters(...names);
  const [doing, setDoing] = useState<{ action: PersonActionName | "edit"; user: User }>();
  const actionsFor = usePersonActions();
  const query = { ...filters, state: states.find((state) => state === filters.state) };
  const pages = usePages(["admin", "users", query], (after) => api.get("/users", { query: { ...query, after } }));
  const close = () => setDoing(undefined);
  const who = (user: User) => (
    <div className="row">
      <Avatar id={user.id} name={nameOf(user)} size={32} />
      <div className="grow">
        <div className="row wrap admin-name">
          {nameOf(user)}
          {user.id === leader && <Tag tone="green">{t("departments.leader")}</Tag>}
          {rights
            .filter((right) => user.rights?.includes(right))
            .map((right) => (
              <Tag key={right} tone="blue">
                {t(`people.${right}`)}
              </Tag>
            ))}
          {user.disabled && <Tag tone="red">{t("disabled")}</Tag>}
        </div>
        <div className="muted small">{[user.id, user.email].filter(Boolean).join(" · ")}</div>
      </div>
    </div>
  );
  return (
    <>
      <search className="admin-filters">
        <div className="wide">
          <SearchBox label={t("people.search")} value={filters.search} onChange={(search) => change({ search })} />
        </div>
        <LabelChoice kind="role" />
        <LabelChoice kind="post" />
        <LabelChoice kind="group" />
        <Choice
          label={t("status")}
          value={query.state}
          options={states.map((value) => ({ value, label: t(value === "active" ? "people.active" : "disabled") }))}
          onChange={(state) => change({ state })}
        />
      </search>
      <PagedList pages={pages} empty={<Empty text={t("people.none")} />}>
        {(users) => (
          <Table
            rows={users}
            rowKey={({ id }) => id}
            columns={[
              { title: t("people.name"), cell: who },
              {
                title: t("people.departments"),
                cell: ({ departments }) => departments && <Names kind="departments" ids={departments} />,
              },
              { title: t("people.reportsTo"), cell: ({ reportsTo }) => reportsTo && <PersonName id={reportsTo} /> },
              { title: t("labels.role"), cell: ({ roles }) => roles && <Names kind="roles" ids={roles} /> },
              {
                title: t("actions"),
                kind: "buttons",
                cell: (user) => (
                  <>
                    <RowButton onClick={() => setDoing({ action: "edit", user })}>{t("edit")}</RowButton>
                    <MoreMenu
                      name={nameOf(user)}
                      choices={actionsFor(user)}
                      onChoose={(action) => setDoing({ action, user })}
                    />
                  </>
                ),
              },
            ]}
          />
        )}
      </PagedList>
      {doing &&
        (doing.action === "edit" ? (
          <PersonDialog old={doing.user} onClose={close} />
        ) : (
          <PersonAction action={doing.action} user={doing.user} onClose={close} />
        ))}
    </>
  );
}
