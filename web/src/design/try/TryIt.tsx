import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Alert, Form } from "antd";
import { useEffect, useEffectEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Entry, EntryFields, isValid, variablesFrom } from "../../admin/instances/variables";
import { api, problemOf, type Schemas } from "../../api/client";
import { toJSON } from "../../api/json";
import { FormView } from "../../form/FormView";
import type { Values } from "../../form/values";
import { type Chosen, RouteSteps, stepsToShow } from "../../request/RouteSteps";
import { Step } from "../../request/Step";
import { useMe } from "../../shell/session";
import { ErrorAlert } from "../../ui/errors";
import { Labelled } from "../../ui/Labelled";
import { Person } from "../../ui/Person";
import { PersonPicker } from "../../ui/Picker";
import { Loading } from "../../ui/states";
import { type Standing, toneOf } from "../../ui/Tag";
import { useSettled } from "../../ui/useSettled";
import type { Basics, Draft } from "../editor/draft";
import type { Place } from "../editor/places";
import { ProblemList } from "../editor/problems";
import { useTexts } from "../texts";
import { useSampleForm } from "./useSampleForm";
import "./try.css";

/** What was entered to try a design with. It outlasts the tab, so that a change can be tried on the same data. */
export interface Sample {
  by?: string;
  values?: Values;
  /** The variables of a process that has no form. */
  entries?: Entry[];
  chosen?: Chosen;
}

interface Props {
  draft: Draft;
  basics: Basics;
  content: string;
  sample: Sample;
  onSample: (sample: Sample) => void;
  onShow: (place: Place) => void;
}

/** Sample data and an applicant, beside the route that the draft would give them. */
export function TryIt({ draft, basics, content, sample, onSample, onShow }: Props) {
  const t = useTexts();
  const everyone = useTranslation("everyone").t;
  const me = useMe();
  const by = sample.by ?? me.id;
  // Whoever set the server up begins in no department, and so has no leader.
  const unplaced = by === me.id && !me.departments?.length;
  const fields = basics.form ?? [];
  const form = useSampleForm(content, fields, sample.values, by);
  const keep = useEffectEvent((values: Values) => onSample({ ...sample, values }));
  useEffect(() => keep(form.edits), [form.edits]);

  const [firstEntries] = useState(sample.entries);
  const entries = useSettled(sample.entries)?.filter((entry) => entry.name && isValid(entry));
  const variables = fields.length > 0 ? form.changes : variablesFrom(entries);
  const chosen = Object.fromEntries(Object.entries(sample.chosen ?? {}).filter(([, people]) => people?.length));
  const route = useQuery({
    queryKey: ["design", "try", content, by, chosen, toJSON(variables)],
    queryFn: ({ signal }) => api.post("/designs/try", { body: { content, by, variables, chosen }, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const problems = problemOf(route.error)?.problems;

  return (
    <div className="trial">
      <section className="card fields" aria-label={t("try.sample")}>
        <div>
          <h2>{t("try.sample")}</h2>
          <p className="small muted">{t("try.note")}</p>
        </div>
        <Labelled group label={t("problems.applicant")}>
          {() => (
            <PersonPicker value={[by]} label={t("try.another")} onChange={([by]) => onSample({ ...sample, by })} />
          )}
        </Labelled>
        {fields.length > 0 ? (
          <FormView form={form} filling />
        ) : (
          <Form
            className="admin-form stack"
            layout="vertical"
            initialValues={{ entries: firstEntries }}
            validateMessages={{ required: t("admin:required") }}
            onValuesChange={(_, { entries }) => onSample({ ...sample, entries })}
          >
            <p className="muted">{t("try.noForm")}</p>
            <EntryFields present={{}} adding={t("try.addVariable")} />
          </Form>
        )}
      </section>
      <section className="card stack trial-route" aria-label={everyone("route.title")} aria-busy={route.isFetching}>
        <h2>{everyone("route.title")}</h2>
        {problems && (
          <>
            <Alert type="error" showIcon title={t("try.blocked")} />
            <ProblemList {...{ problems, draft, onShow }} />
          </>
        )}
        {!problems && <ErrorAlert error={route.error} />}
        {route.isPending && <Loading />}
        {route.data && !route.error && (
          <Route route={route.data} {...{ by, chosen }} onChoose={(chosen) => onSample({ ...sample, chosen })} />
        )}
        {!route.error && route.data?.steps.some(({ problem }) => problem) && (
          <Alert type="warning" showIcon title={t(unplaced ? "try.unplaced" : "try.nobody")} />
        )}
      </section>
    </div>
  );
}

function Route(props: { route: Schemas["Route"]; by: string; chosen: Chosen; onChoose: (chosen: Chosen) => void }) {
  const t = useTexts();
  const { route, by, chosen, onChoose } = props;
  const outcome = route.steps.some(({ problem }) => problem) ? undefined : (route.outcome as Standing | undefined);
  return (
    <ol className="bare">
      <Step tone="green" title={t("problems.applicant")}>
        <div className="step-people">
          <Person id={by} />
        </div>
      </Step>
      <RouteSteps steps={stepsToShow(route.steps)} {...{ chosen, onChoose }} />
      {outcome && <Step tone={toneOf(outcome)} title={t(`common:status.${outcome}`)} />}
    </ol>
  );
}
