import { Checkbox } from "antd";
import { type ReactNode, useId } from "react";
import { labelOf, listOf } from "../../form/values";
import { Labelled } from "../../ui/Labelled";
import type { NamedProcess } from "../design";
import { Advanced, SelectSetting, TextSetting, Tick } from "./controls";
import { useCategories } from "./lists";
import { NumberSetting } from "./NumberSetting";
import { PeopleEditor } from "./PeopleEditor";
import { orNothing, type Patching, patched } from "./patched";
import { TitleSetting } from "./TitleSetting";
import { useTexts } from "./texts";
import { renaming } from "./title";

interface Props<T extends NamedProcess> {
  value: T;
  /** It gets the whole value, with any other keys as they were. */
  onChange: (value: T) => void;
}

/** Edits everything about a process but its id, its form and its steps. It is a column of cards. */
export function ProcessPanel<T extends NamedProcess>({ value, onChange }: Props<T>) {
  const t = useTexts();
  const patch = (change: Partial<NamedProcess>) => onChange(patched(value, change as Partial<T>));
  const rename = (name?: string) => patch(renaming(t, value, name));
  const categories = useCategories();
  const categoryList = useId();
  return (
    <div className="process-panel">
      <Section title={t("process.about")}>
        <TextSetting required label={t("name")} value={value.name} onChange={rename} />
        <TextSetting
          label={t("process.category")}
          help={t("process.categoryHelp")}
          list={categoryList}
          value={value.category}
          onChange={(category) => patch({ category })}
        />
        <datalist id={categoryList}>
          {categories.map((category) => (
            <option key={category} value={category} />
          ))}
        </datalist>
        <TextSetting
          rows={2}
          label={t("description")}
          value={value.description}
          onChange={(description) => patch({ description })}
        />
      </Section>
      <Section title={t("process.people")}>
        <Starters value={value} patch={patch} />
        <Labelled group label={t("process.managers")} help={t("process.managersHelp")}>
          {() => (
            <PeopleEditor
              use="managers"
              fields={value.form}
              value={value.managers}
              onChange={(managers) => patch({ managers })}
            />
          )}
        </Labelled>
      </Section>
      <Section title={t("process.lists")}>
        <TitleSetting value={value} patch={patch} />
        <Summary value={value} patch={patch} />
        <NumberSetting value={value} patch={patch} />
      </Section>
      <Section title={t("process.rules")}>
        <Rules value={value} patch={patch} />
      </Section>
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <h2>{title}</h2>
      <div className="fields">{children}</div>
    </section>
  );
}

export function Starters({ value, patch }: Patching<NamedProcess>) {
  const t = useTexts();
  const nobodyYet = [{ user: "" }];
  const people = value.starters ? "some" : "everyone";
  return (
    <SelectSetting
      label={t("process.starters")}
      help={value.programOnly ? t("process.programHelp") : undefined}
      values={["everyone", "some", "program"] as const}
      words={(option) => t(`process.${option}`)}
      value={value.programOnly ? "program" : people}
      onChange={(who) =>
        patch({ starters: who === "some" ? nobodyYet : undefined, programOnly: who === "program" || undefined })
      }
    >
      {value.starters && (
        <PeopleEditor
          use="starters"
          value={value.starters}
          onChange={(starters) => patch({ starters: starters ?? nobodyYet })}
        />
      )}
    </SelectSetting>
  );
}

function Summary({ value, patch }: Patching<NamedProcess>) {
  const t = useTexts();
  const chosen = listOf<string>(value.summary);
  const fields = (value.form ?? [])
    .filter(({ field, type }) => (type !== "table" && type !== "attachment") || chosen.includes(field))
    .map((field) => ({ value: field.field, label: labelOf(field) }));
  const strays = chosen
    .filter((name) => !fields.some((field) => field.value === name))
    .map((name) => ({ value: name, label: t("notInForm", { name }) }));
  if (fields.length + strays.length === 0) return null;
  return (
    <Labelled group label={t("process.summary")} help={t("process.summaryHelp")}>
      {() => (
        <Checkbox.Group
          className="ticks"
          options={[...fields, ...strays]}
          value={chosen}
          onChange={(summary) => patch({ summary: orNothing(summary) })}
        />
      )}
    </Labelled>
  );
}

function Rules({ value, patch }: Patching<NamedProcess>) {
  const t = useTexts();
  return (
    <>
      <SelectSetting
        label={t("process.repeatApprover.label")}
        values={["ask", "skip", "skipConsecutive"] as const}
        words={(option) => t(`process.repeatApprover.${option}`)}
        value={value.repeatApprover ?? "ask"}
        onChange={(next) => patch({ repeatApprover: next === "ask" ? undefined : next })}
      />
      <SelectSetting
        label={t("process.withdraw.label")}
        values={["always", "beforeFirstDecision", "never"] as const}
        words={(option) => t(`process.withdraw.${option}`)}
        value={value.withdraw ?? "always"}
        onChange={(next) => patch({ withdraw: next === "always" ? undefined : next })}
      />
      <Tick
        label={t("process.reopen")}
        checked={value.reopen !== false}
        onChange={(allowed) => patch({ reopen: allowed ? undefined : false })}
      />
      <Advanced inUse={Boolean(value.webhook ?? value.formKey)}>
        <TextSetting
          label={t("process.webhook")}
          help={t("process.webhookHelp")}
          placeholder="https://"
          value={value.webhook}
          onChange={(webhook) => patch({ webhook })}
        />
        <TextSetting
          label={t("process.formKey")}
          help={t("process.formKeyHelp")}
          value={value.formKey}
          onChange={(formKey) => patch({ formKey, form: value.form && orNothing(value.form) })}
        />
      </Advanced>
    </>
  );
}
