import { Button } from "antd";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toJSON } from "../../api/json";
import { FormView } from "../../form/FormView";
import { Empty } from "../../ui/states";
import type { Field } from "../design";
import { useTexts } from "../texts";
import { useSampleForm } from "../try/useSampleForm";

/** The form as an applicant gets it on a phone, with its rules at work. */
export function Preview({ fields }: { fields: Field[] }) {
  const t = useTexts();
  const everyone = useTranslation("everyone").t;
  const form = useSampleForm(toJSON({ process: "preview", form: fields, steps: [] }), fields);
  const [passed, setPassed] = useState<unknown>();
  const submit = () => form.check().then(() => setPassed(form.edits), form.blame);
  return (
    <section className="builder-phone" aria-label={t("form.views.preview")}>
      <div className="builder-screen">
        {fields.length > 0 ? <FormView form={form} filling /> : <Empty text={t("form.nothingToShow")} />}
      </div>
      <div className="builder-phone-foot">
        <p className="small muted" role="status">
          {t(passed === form.edits ? "form.wouldPass" : "form.onlyPreview")}
        </p>
        <Button type="primary" block onClick={submit}>
          {everyone("start.submit")}
        </Button>
      </div>
    </section>
  );
}
