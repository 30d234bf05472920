import { ApartmentOutlined, RightOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, type Schemas } from "../api/client";
import { readAll } from "../api/queries";

export type Department = Schemas["Department"];

/** The departments directly below one, or else those at the top. */
export const useDepartmentsBelow = (parent: string | undefined, enabled: boolean) =>
  useQuery({
    queryKey: ["pick", "below", parent],
    queryFn: () => readAll((paging) => api.get("/departments", { query: { parent, top: !parent, ...paging } })),
    enabled,
  });

interface Props {
  /** The departments that have been opened, from the top. */
  path: Department[];
  below: Department[];
  onPath: (path: Department[]) => void;
}

/** The way down the organisation, and back up. */
export function DepartmentBrowser({ path, below, onPath }: Props) {
  const { t } = useTranslation();
  const trail = [t("picker.everyone"), ...path.map(({ id, name }) => name || id)];
  return (
    <>
      {path.length > 0 && (
        <nav className="row wrap small picker-path" aria-label={t("picker.path")}>
          {trail.map((name, depth) => (
            <button
              key={depth}
              type="button"
              className="plain"
              aria-current={depth === path.length}
              onClick={() => onPath(path.slice(0, depth))}
            >
              {depth > 0 && <RightOutlined aria-hidden className="muted" />} {name}
            </button>
          ))}
        </nav>
      )}
      {below.map((department) => (
        <button key={department.id} type="button" className="plain cell" onClick={() => onPath([...path, department])}>
          <span className="picker-department">
            <ApartmentOutlined aria-hidden />
          </span>
          <span className="grow clip">{department.name || department.id}</span>
          <RightOutlined aria-hidden className="muted" />
        </button>
      ))}
    </>
  );
}
