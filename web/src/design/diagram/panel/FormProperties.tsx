import { Input } from "antd";
import { Choice } from "../../../ui/Choice";
import { Labelled } from "../../../ui/Labelled";
import { AddButton, Advanced, RemoveButton, TextSetting, Tick } from "../../settings/controls";
import { including } from "../../settings/lists";
import type { Edits } from "../Edits";
import { extensions, type Part } from "../parts";
import { useTexts } from "../texts";

const types = ["string", "long", "double", "boolean", "date", "enum"] as const;

export const formPropertiesOf = (part: Part) => extensions(part, "engine", "formProperty");

/** The form that Flowable keeps on a start event or a task. Attributes that have no control stay as they are. */
export function FormProperties({ edits }: { edits: Edits }) {
  const t = useTexts();
  const properties = formPropertiesOf(edits.part);
  return (
    <Advanced title={t("formProperties.title")} inUse={properties.length > 0}>
      <div className="stack snug">
        <p className="small muted">{t("formProperties.help")}</p>
        {properties.map((property, i) => (
          <Property key={i} {...{ edits, property }} name={t("formProperties.entry", { number: i + 1 })} />
        ))}
        <AddButton onClick={() => edits.addExtension("engine", "formProperty", { id: "", type: "string" })}>
          {t("formProperties.add")}
        </AddButton>
      </div>
    </Advanced>
  );
}

function Property({ edits, property, name }: { edits: Edits; property: Part; name: string }) {
  const t = useTexts();
  const type = property.get("type") ?? "string";
  const text = (attribute: "name" | "id" | "default" | "datePattern") => (
    <TextSetting
      label={t(`formProperties.${attribute}`)}
      required={attribute === "id"}
      value={property.get(attribute)}
      onChange={(value) => edits.set({ [attribute]: value }, property)}
    />
  );
  const tick = (attribute: "required" | "writable", usual: boolean) => (
    <Tick
      label={t(`formProperties.${attribute}`)}
      checked={(property.get(attribute) ?? String(usual)) === "true"}
      onChange={(on) => edits.set({ [attribute]: on === usual ? undefined : String(on) }, property)}
    />
  );
  const options = types.map((value) => ({ value, label: t(`formProperties.types.${value}`) }));
  return (
    <fieldset className="setting-box" aria-label={name}>
      <div className="drawing-pairs">
        {text("name")}
        {text("id")}
        <Labelled label={t("formProperties.type")}>
          {(control) => (
            <Choice
              {...control}
              options={including(options, type)}
              value={type}
              onChange={(next) => edits.set({ type: next }, property)}
            />
          )}
        </Labelled>
        {text("default")}
      </div>
      {type === "date" && text("datePattern")}
      {type === "enum" && <Values {...{ edits, property }} />}
      <div className="row">
        {tick("required", false)}
        <div className="grow">{tick("writable", true)}</div>
        <RemoveButton name={name} onClick={() => edits.removeExtension(property)} />
      </div>
    </fieldset>
  );
}

function Values({ edits, property }: { edits: Edits; property: Part }) {
  const t = useTexts();
  const box = (value: Part, attribute: "name" | "id") => (
    <Input
      aria-label={t(`formProperties.option.${attribute}`)}
      placeholder={t(`formProperties.option.${attribute}`)}
      value={value.get(attribute)}
      onChange={({ target }) => edits.set({ [attribute]: target.value }, value)}
    />
  );
  return (
    <>
      {extensions(property, "engine", "value").map((value, i) => (
        <div key={i} className="row">
          {box(value, "name")}
          {box(value, "id")}
          <RemoveButton
            name={value.get("name") || t("formProperties.option.name")}
            onClick={() => edits.removeExtension(value, property)}
          />
        </div>
      ))}
      <AddButton onClick={() => edits.addExtension("engine", "value", { id: "" }, property)}>
        {t("formProperties.option.add")}
      </AddButton>
    </>
  );
}
