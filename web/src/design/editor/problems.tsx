import { CheckCircleOutlined, CloseCircleFilled, ExclamationCircleFilled } from "@ant-design/icons";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Button, Popover } from "antd";
import { useMemo, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { problemText } from "../../ui/problems";
import { LoadFailed } from "../../ui/states";
import { useSettled } from "../../ui/useSettled";
import { useTexts } from "../texts";
import { basicsOf, type Draft, kindsOf, namesOf, wayTo } from "./draft";
import type { Place } from "./places";
import "./editor.css";

type Problem = Schemas["Problem"];

export type Check = ReturnType<typeof useCheck>;

const none: Problem[] = [];

/** Asks the server for the problems of a draft whenever editing pauses. */
export function useCheck(content: string) {
  const settled = useSettled(content);
  const query = useQuery({
    queryKey: ["design", "check", settled],
    queryFn: ({ signal }) => api.post("/designs/check", { body: { content: settled }, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return {
    query,
    problems: query.data?.problems ?? none,
    /** The problems are those of the draft as it is now. */
    current: settled === content && query.isSuccess && !query.isPlaceholderData,
  };
}

export const errorsOf = (problems: Problem[]) => problems.filter(({ warning }) => !warning);

/** The field that a problem of the form is in, as in `costs` or `costs.amount`. */
export const fieldAtFault = ({ params }: Problem) => (params?.field ? params.name : undefined);

interface ListProps {
  problems: Problem[];
  draft: Draft;
  onShow: (place: Place) => void;
}

/** Problems, errors first. Each names its step and the path to it, and leads there. */
export function ProblemList({ problems, draft, onShow }: ListProps) {
  const t = useTexts();
  const names = useMemo(() => namesOf(draft).set("applicant", t("problems.applicant")), [draft, t]);
  const kinds = useMemo(() => kindsOf(draft), [draft]);
  const form = useMemo(() => basicsOf(draft).form ?? [], [draft]);

  function locate(problem: Problem): Place & { title: string } {
    const { element = "" } = problem;
    const field = fieldAtFault(problem);
    if (field) {
      const label = form.find((each) => each.field === field.split(".")[0])?.label;
      return { tab: "form", id: field, title: label || t("editor.tabs.form") };
    }
    const kind = kinds.get(element);
    const unnamed = t(kind ? `problems.unnamedPart.${kind}` : "problems.unnamed");
    if (names.has(element)) return { tab: "flow", id: element, title: names.get(element) || unnamed };
    const inFlow = problem.code === "noSteps" || element.startsWith("_");
    const tab = problem.code === "badForm" ? "form" : inFlow ? "flow" : "basics";
    return { tab, title: t(`editor.tabs.${tab}`) };
  }

  return (
    <ul className="bare problem-list" aria-label={t("problems.title")}>
      {problems
        .toSorted((one, other) => Number(one.warning ?? false) - Number(other.warning ?? false))
        .map((problem, i) => {
          const { title, ...place } = locate(problem);
          const { element = "" } = problem;
          const path = [...(problem.path ?? wayTo(draft, element)), element].flatMap(
            (id) => names.get(id) || (id === element && kinds.get(id) ? title : []),
          );
          const Icon = problem.warning ? ExclamationCircleFilled : CloseCircleFilled;
          return (
            <li key={i} className={problem.warning ? "tone-orange" : "tone-red"}>
              <button type="button" className="plain" onClick={() => onShow(place)}>
                <Icon aria-label={t(problem.warning ? "admin:warning" : "admin:error")} />
                <span className="grow">
                  <strong>{title}</strong>
                  <span>{problemText(problem)}</span>
                  {path.length > 1 && <span className="small muted">{path.join(" → ")}</span>}
                </span>
              </button>
            </li>
          );
        })}
    </ul>
  );
}

/** Counts the problems, and lists them when it is pressed. */
export function ProblemsButton({ check, draft, onShow }: { check: Check } & Omit<ListProps, "problems">) {
  const t = useTexts();
  const [open, setOpen] = useState(false);
  const { problems, query } = check;
  const errors = errorsOf(problems).length;
  let [tone, Icon, label] = ["green", CheckCircleOutlined, t("problems.none") as string];
  if (query.error) [tone, Icon, label] = ["grey", ExclamationCircleFilled, t("problems.unchecked")];
  else if (!query.data) return null;
  else if (errors > 0) [tone, Icon, label] = ["red", CloseCircleFilled, t("problems.errors", { count: errors })];
  else if (problems.length > 0)
    [tone, Icon, label] = ["orange", ExclamationCircleFilled, t("problems.warnings", { count: problems.length })];

  const show = (place: Place) => {
    setOpen(false);
    onShow(place);
  };
  const list = (
    <div className="problem-popover">
      {query.error ? <LoadFailed query={query} /> : <ProblemList {...{ problems, draft }} onShow={show} />}
      {!query.error && problems.length === 0 && <p className="muted">{t("problems.ready")}</p>}
    </div>
  );
  return (
    <Popover
      open={open}
      onOpenChange={setOpen}
      trigger="click"
      placement="bottomRight"
      destroyOnHidden
      content={list}
      getPopupContainer={(button) => button.parentElement ?? document.body}
    >
      <Button
        type="text"
        className={`problem-count tone-${tone}`}
        aria-expanded={open}
        icon={<Icon aria-hidden />}
        onKeyDown={({ key }) => key === "Escape" && setOpen(false)}
      >
        {label}
      </Button>
    </Popover>
  );
}
