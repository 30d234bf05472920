import { CheckOutlined, CloseOutlined, PlusOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useNames } from "../api/names";
import { usePages } from "../api/queries";
import { type Department, DepartmentBrowser, useDepartmentsBelow } from "./DepartmentBrowser";
import { Avatar, Names, Person } from "./Person";
import { SearchBox } from "./SearchBox";
import { Sheet } from "./Sheet";
import { Empty, Loading, PagedList } from "./states";

interface Props {
  /** A list of ids, even where only one can be chosen. */
  value?: string[];
  onChange?: (ids: string[]) => void;
  multiple?: boolean;
  /** Those who cannot be chosen. */
  exclude?: readonly string[];
  /** The words on the button, in place of "Choose a person". */
  label?: string;
  id?: string;
  "aria-describedby"?: string;
}

type Kind = "users" | "departments";
type Entry = { id: string; name?: string; departments?: string[] };

export const PersonPicker = (props: Props) => <Picker kind="users" {...props} />;
export const DepartmentPicker = (props: Props) => <Picker kind="departments" {...props} />;

function Picker({ kind, value = [], onChange, multiple, exclude, label, ...button }: Props & { kind: Kind }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const names = useNames(kind, value);
  const title = label ?? t(kind === "users" && !multiple ? "picker.user" : `picker.${kind}`);
  return (
    <div className="picker">
      {value.map((id, i) => (
        <span key={id} className="chip">
          {kind === "users" ? <Person id={id} /> : <span>{names[i]}</span>}
          <button
            type="button"
            className="plain"
            aria-label={t("removeName", { name: names[i] ?? "" })}
            onClick={() => onChange?.(value.filter((other) => other !== id))}
          >
            <CloseOutlined aria-hidden />
          </button>
        </span>
      ))}
      <Button
        {...button}
        type="dashed"
        shape="round"
        icon={<PlusOutlined aria-hidden />}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {title}
      </Button>
      {open && (
        <Choices
          {...{ kind, title, value, multiple, exclude }}
          onClose={() => setOpen(false)}
          onChange={(ids) => {
            setOpen(false);
            onChange?.(ids);
          }}
        />
      )}
    </div>
  );
}

type ChoicesProps = Pick<Props, "multiple" | "exclude"> & {
  kind: Kind;
  title: string;
  value: string[];
  onChange: (ids: string[]) => void;
  onClose: () => void;
};

function Choices({ kind, title, value, multiple, exclude, onChange, onClose }: ChoicesProps) {
  const { t } = useTranslation();
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState(value);
  const [path, setPath] = useState<Department[]>([]);
  const browsing = kind === "users" && !search;
  const department = browsing ? path.at(-1)?.id : undefined;
  const { data: below = [], isLoading } = useDepartmentsBelow(department, browsing);
  const pages = usePages<Entry>(["pick", kind, search, department], (after) =>
    kind === "users"
      ? api.get("/people", { query: { search, department, after } })
      : api.get("/departments", { query: { search, after } }),
  );
  const list = useRef<HTMLDivElement>(null);
  const walk = (next: Department[]) => {
    setPath(next);
    list.current?.focus(); // the button that was pressed is about to go
  };
  const toggle = (id: string) =>
    setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <Sheet
      title={title}
      onClose={onClose}
      onConfirm={multiple ? () => onChange(chosen) : undefined}
      confirm={chosen.length > 0 ? `${t("ok")} (${chosen.length})` : undefined}
    >
      <SearchBox label={t("picker.search")} value={search} onChange={setSearch} />
      <div ref={list} tabIndex={-1} className="picker-list">
        {browsing && <DepartmentBrowser {...{ path, below }} onPath={walk} />}
        {/* The people wait for the departments, which would otherwise push them from under a finger. */}
        {isLoading ? (
          <Loading />
        ) : (
          <PagedList
            pages={pages}
            empty={!(browsing && below.length > 0) && <Empty text={t(browsing ? "empty" : "noMatch")} />}
          >
            {(entries) =>
              entries.map(({ id, name, departments }) => (
                <button
                  key={id}
                  type="button"
                  className="plain cell"
                  aria-pressed={chosen.includes(id)}
                  disabled={exclude?.includes(id)}
                  onClick={() => (multiple ? toggle(id) : onChange([id]))}
                >
                  {kind === "users" && <Avatar id={id} name={name || id} size={36} />}
                  <span className="grow">
                    <div className="clip">{name || id}</div>
                    <div className="clip small muted">
                      <Names kind="departments" ids={departments} />
                    </div>
                  </span>
                  <span aria-hidden className={multiple ? "picker-mark boxed" : "picker-mark"}>
                    {chosen.includes(id) && <CheckOutlined />}
                  </span>
                </button>
              ))
            }
          </PagedList>
        )}
      </div>
    </Sheet>
  );
}
