import { Alert } from "antd";
import type { Schemas } from "../../api/client";
import { problemText } from "../../ui/problems";
import type { Field } from "../design";
import { FormBuilder, type Renaming } from "../form/FormBuilder";
import { Permissions } from "../form/Permissions";
import { useTexts } from "../texts";
import { type Basics, type Draft, isDiagram, withBasics } from "./draft";
import { forgetField, quotes, readersOf, renameField } from "./fieldUses";
import type { Place } from "./places";
import { fieldAtFault } from "./problems";

interface Props {
  draft: Draft;
  basics: Basics;
  problems: Schemas["Problem"][];
  shown?: string;
  onChange: (draft: Draft) => void;
  onShow: (place: Place) => void;
}

/** The form builder, with the rest of the draft kept in step with its fields. */
export function FormPane({ draft, basics, problems, shown, onChange, onShow }: Props) {
  const t = useTexts();
  const fields = basics.form ?? [];

  function change(form: Field[], renaming?: Renaming) {
    const next = withBasics(draft, { ...basics, form: form.length > 0 ? form : undefined });
    if (renaming) return onChange(renameField(next, renaming.from, renaming.to));
    const gone = fields.filter(({ field }) => !form.some((kept) => kept.field === field));
    onChange(gone.reduce((draft, { field }) => forgetField(draft, field), next));
  }

  const usesOf = (field: string) =>
    readersOf(draft, field).map(({ id, name }) => ({
      name: id === undefined ? t("editor.tabs.basics") : name || t("problems.unnamed"),
      show: () => onShow(id === undefined ? { tab: "basics" } : { tab: "flow", id }),
    }));

  return (
    <>
      {basics.formKey && <Alert banner type="info" title={t("editor.outsideForm")} />}
      <FormBuilder
        key={shown}
        {...{ fields, usesOf, shown }}
        comparesWith={(text) => quotes(draft, text)}
        faults={new Map(problems.map((problem) => [fieldAtFault(problem), problemText(problem)]))}
        permissions={!isDiagram(draft) && <Permissions design={draft} onChange={onChange} />}
        onChange={change}
      />
    </>
  );
}
