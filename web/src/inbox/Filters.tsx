import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { toJSON } from "../api/json";
import { type Field, labelOf, typedNumber } from "../form/values";
import { useManaged } from "../shell/session";
import { Choice } from "../ui/Choice";
import { DateInput } from "../ui/DateInput";
import { Labelled } from "../ui/Labelled";
import { SearchBox } from "../ui/SearchBox";
import { outcomes } from "../ui/standings";
import { useFilters } from "../ui/useFilters";
import { type Box, type Criteria, type Row, statuses } from "./boxes";

const searchable: Field["type"][] = ["text", "number", "money", "choice", "date"];

function matching(field: Field, value: string): string {
  const digits = typedNumber(value);
  const numeric = (field.type === "number" || field.type === "money") && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(digits);
  return `{${toJSON(field.field)}:${numeric ? digits : toJSON(value)}}`;
}

/** The inbox's filters, which live in the address, and what they ask of the server. */
export function useCriteria() {
  const [filters, change] = useFilters("q", "process", "state", "field", "value", "open", "task");
  // The request that is open may not be in the new list.
  const setFilters: typeof change = (changes) => change({ ...changes, open: "", task: "" });
  const { q, process = "", state, value } = filters;
  const form = useQuery({
    queryKey: ["start form", process],
    queryFn: () => api.get("/processes/{process}/form", { path: { process } }),
    enabled: process !== "",
  });
  const fields = form.data?.form?.filter(({ type }) => searchable.includes(type)) ?? [];
  const field = fields.find((candidate) => candidate.field === filters.field);
  const criteria: Criteria = {
    search: q,
    process,
    state,
    variables: field && value ? matching(field, value) : undefined,
  };
  return { filters, setFilters, fields, field, criteria, ready: !(value && form.isLoading) };
}

export function Filters({ box, rows, state }: { box: Box; rows: Row[]; state: ReturnType<typeof useCriteria> }) {
  const { t } = useTranslation(["everyone", "common"]);
  const { filters, setFilters, fields, field } = state;
  const offers = useQuery({ queryKey: ["offers"], queryFn: () => api.get("/processes") }).data?.items ?? [];
  const managed = useManaged().data?.items ?? [];
  // Someone may approve what they cannot start.
  const met = rows.flatMap(({ task }) => (task ? { process: task.process, name: task.processName } : []));
  const processes = new Map([...offers, ...managed, ...met].map(({ process, name }) => [process, name]));
  const standings = [...(box === "started" ? (["draft"] as const) : []), ...statuses, ...outcomes];
  const states = [
    ...(box === "copied" ? [{ value: "unread", label: t("inbox.unread") }] : []),
    ...(box === "todo"
      ? [{ value: "overdue", label: t("inbox.overdue") }]
      : standings.map((value) => ({ value, label: t(`common:status.${value}`) }))),
  ];
  return (
    <div className="inbox-filters small">
      <Labelled label={t("inbox.process")}>
        {(control) => (
          <Choice
            {...control}
            blank={t("inbox.all")}
            options={[...processes].map(([value, label]) => ({ value, label }))}
            value={filters.process}
            onChange={(process) => setFilters({ process, field: "", value: "" })}
          />
        )}
      </Labelled>
      <Labelled label={t("inbox.state")}>
        {(control) => (
          <Choice
            {...control}
            blank={t("inbox.all")}
            options={states}
            value={filters.state}
            onChange={(state) => setFilters({ state })}
          />
        )}
      </Labelled>
      {fields.length > 0 && (
        <Labelled label={t("inbox.field")}>
          {(control) => (
            <Choice
              {...control}
              blank={t("form.choose")}
              options={fields.map((each) => ({ value: each.field, label: labelOf(each) }))}
              value={filters.field}
              onChange={(field) => setFilters({ field, value: "" })}
            />
          )}
        </Labelled>
      )}
      {field && <FieldValue field={field} value={filters.value} onChange={(value) => setFilters({ value })} />}
    </div>
  );
}

function FieldValue({ field, ...sought }: { field: Field; value?: string; onChange: (value: string) => void }) {
  const { t } = useTranslation("everyone");
  const { options, type } = field;
  return (
    <Labelled group={!options && type !== "date"} label={t("inbox.value")}>
      {(control) => {
        if (options) return <Choice {...control} {...sought} blank={t("inbox.all")} options={options} />;
        return type === "date" ? (
          <DateInput {...control} {...sought} />
        ) : (
          <SearchBox {...sought} label={labelOf(field)} />
        );
      }}
    </Labelled>
  );
}
