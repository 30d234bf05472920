import { FilterOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { Button } from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { api, type Query, type Schemas } from "../../api/client";
import { toJSON } from "../../api/json";
import { DateInput } from "../../ui/DateInput";
import { DepartmentPicker, PersonPicker } from "../../ui/Picker";
import { SearchBox } from "../../ui/SearchBox";
import { outcomes, standingQuery } from "../../ui/standings";
import { useFilters } from "../../ui/useFilters";
import { Choice, ProcessChoice } from "../parts/filters";
import { useNewest } from "../parts/model";
import { useTexts } from "../texts";

const names = [
  "search",
  "process",
  "status",
  "outcome",
  "applicant",
  "from",
  "to",
  "key",
  "field",
  "value",
  "is",
] as const;
const statuses = ["running", "withApplicant", "suspended", "failed", "ended"] as const;
const searchable = new Set(["text", "number", "money", "date", "choice", "switch", "user", "department"]);

const midnight = (date: string | undefined, days: number) =>
  date && dayjs(date).isValid() ? dayjs(date).add(days, "day").toISOString() : undefined;

/** The query that the address asks for. */
export function useInstanceQuery() {
  const [filters] = useFilters(...names);
  const { field, is } = filters;
  const value = is ? is === "yes" : filters.value;
  const query: Query<"/instances"> = {
    managed: true,
    outermost: !filters.process,
    search: filters.search,
    process: filters.process,
    ...standingQuery(filters.outcome ?? filters.status, statuses),
    starter: filters.applicant,
    businessKey: filters.key,
    from: midnight(filters.from, 0),
    until: midnight(filters.to, 1),
    variables: field && value !== undefined ? toJSON({ [field]: value }) : undefined,
  };
  return { query, filtered: Object.values(filters).some(Boolean) };
}

export function InstanceFilters() {
  const t = useTexts();
  const [filters, change] = useFilters(...names);
  const { search, process, status, outcome, ...rarer } = filters;
  const [more, setMore] = useState(Object.values(rarer).some(Boolean));
  const noField = { field: "", value: "", is: "" };
  return (
    <search className="stack">
      <div className="admin-filters">
        <div className="wide">
          <SearchBox label={t("instances.search")} value={search} onChange={(search) => change({ search })} />
        </div>
        <ProcessChoice value={process} onChange={(process) => change({ process, ...noField })} />
        <Choice
          label={t("status")}
          value={outcome ?? status}
          options={[...statuses, ...outcomes].map((value) => ({ value, label: t(`common:status.${value}`) }))}
          onChange={(chosen) =>
            change({ status: statuses.find((s) => s === chosen), outcome: outcomes.find((o) => o === chosen) })
          }
        />
        <Button icon={<FilterOutlined aria-hidden />} aria-expanded={more} onClick={() => setMore(!more)}>
          {t("instances.moreFilters")}
        </Button>
        {Object.values(filters).some(Boolean) && (
          <Button type="link" onClick={() => change(Object.fromEntries(names.map((name) => [name, ""])))}>
            {t("clear")}
          </Button>
        )}
      </div>
      {more && (
        <div className="admin-filters">
          {(["from", "to"] as const).map((end) => (
            <div key={end} className="row date">
              <span className="muted" aria-hidden>
                {t(`instances.${end}`)}
              </span>
              <DateInput
                aria-label={t(`instances.${end}`)}
                value={filters[end]}
                onChange={(day) => change({ [end]: day })}
              />
            </div>
          ))}
          <SearchBox label={t("businessKey")} value={filters.key} onChange={(key) => change({ key })} />
          <PersonPicker
            label={t("applicant")}
            value={filters.applicant ? [filters.applicant] : []}
            onChange={([applicant]) => change({ applicant })}
          />
          <FieldFilter />
        </div>
      )}
    </search>
  );
}

/** A field of the chosen process's form, or else any variable by its name. */
function FieldFilter() {
  const t = useTexts();
  const [{ process, field }, change] = useFilters(...names);
  const id = useNewest(process)?.id;
  const form = useQuery({
    queryKey: ["admin", "request", id],
    enabled: id !== undefined,
    queryFn: () => api.get("/instances/{id}/request", { path: { id: id ?? "" } }),
  }).data?.form?.filter(({ type }) => searchable.has(type));
  return (
    <>
      {form?.length ? (
        <Choice
          label={t("instances.field")}
          value={field}
          options={form.map(({ field, label }) => ({ value: field, label: label || field }))}
          onChange={(field) => change({ field, value: "", is: "" })}
        />
      ) : (
        <SearchBox label={t("variables.name")} value={field} onChange={(field) => change({ field })} />
      )}
      {field && <FieldValue key={field} field={form?.find((other) => other.field === field)} />}
    </>
  );
}

function FieldValue({ field }: { field?: Schemas["Field"] }) {
  const t = useTexts();
  const [{ value, is }, change] = useFilters(...names);
  const label = t("instances.equals");
  const control = { label, value, onChange: (value?: string) => change({ value }) };
  const picker = { label, value: value ? [value] : [], onChange: ([value]: string[]) => change({ value }) };
  switch (field?.type) {
    case "choice":
      return (
        <Choice
          {...control}
          options={(field.options ?? []).map(({ value, label }) => ({ value, label: label || value }))}
        />
      );
    case "switch":
      return (
        <Choice
          label={label}
          value={is}
          options={(["yes", "no"] as const).map((value) => ({ value, label: t(`common:${value}`) }))}
          onChange={(is) => change({ is })}
        />
      );
    case "date":
      return <DateInput aria-label={label} value={value} onChange={control.onChange} />;
    case "user":
      return <PersonPicker {...picker} />;
    case "department":
      return <DepartmentPicker {...picker} />;
    default:
      return <SearchBox {...control} />;
  }
}
