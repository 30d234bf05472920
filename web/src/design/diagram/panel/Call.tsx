import { Choice } from "../../../ui/Choice";
import { Labelled } from "../../../ui/Labelled";
import { Tick } from "../../settings/controls";
import { including, useProcessOptions } from "../../settings/lists";
import type { Edits } from "../Edits";
import { attribute } from "../parts";
import { useTexts } from "../texts";
import { Pairs } from "./controls";

/** The process that a call activity runs, and the variables that go to it and come back. */
export function Call({ edits }: { edits: Edits }) {
  const t = useTexts();
  const called = edits.part.get("calledElement");
  const options = including(useProcessOptions(), called);
  return (
    <>
      <Labelled required label={t("call.process")}>
        {(control) => (
          <Choice
            {...control}
            blank={t("choose")}
            options={options}
            value={called}
            onChange={(next) => edits.set({ calledElement: next || undefined })}
          />
        )}
      </Labelled>
      <Tick
        label={t("call.inherit")}
        checked={attribute(edits.part, "engine", "inheritVariables") === "true"}
        onChange={(all) => edits.setAttributes("engine", { inheritVariables: all ? "true" : undefined })}
      />
      {(["in", "out"] as const).map((local) => (
        <Pairs
          key={local}
          {...{ edits, local }}
          label={t(`call.${local}`)}
          name={{ attribute: "target", label: t("call.target") }}
          value={{ text: "source", expression: "sourceExpression", label: t("call.source") }}
        />
      ))}
    </>
  );
}
