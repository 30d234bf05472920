import { Choice } from "../../ui/Choice";
import { Labelled } from "../../ui/Labelled";
import type { HttpRequest, RunStep } from "../design";
import { FinalTick, TextSetting, Tick } from "../settings/controls";
import { including } from "../settings/lists";
import { orNothing, type Patching, patched } from "../settings/patched";
import { useTexts } from "../settings/texts";
import { DurationInput } from "../settings/times";
import { NodeSettings } from "../types/NodeSettings";
import { useDesigning } from "./designing";
import { typeOf } from "./looks";
import { Pairs } from "./Pairs";

/** The settings of a step that a program does: by its type, as an HTTP request, or for a worker's topic. */
export function RunPanel({ value, patch }: Patching<RunStep>) {
  const t = useTexts();
  const { types, fields } = useDesigning();
  const type = typeOf(value, types);
  const request = typeof value.http === "string" ? { url: value.http } : value.http;
  return (
    <>
      {type && (
        <NodeSettings type={type} fields={fields} value={value.settings} onChange={(settings) => patch({ settings })} />
      )}
      {value.type && types && !type && <p className="unfinished">{t("run.missingType", { type: value.type })}</p>}
      {request && <Request value={request} patch={(part) => patch({ http: patched(request, part) })} />}
      {!value.type && !request && (
        <>
          <TextSetting
            required
            label={t("run.topic")}
            help={t("run.topicHelp")}
            value={value.topic}
            onChange={(topic) => patch({ topic })}
          />
          <Pairs
            label={t("run.settings")}
            value={value.settings}
            onChange={(settings) => patch({ settings: orNothing(settings) })}
          />
        </>
      )}
      {type?.runs.builtin !== "set" && <FinalTick usual value={value} patch={patch} />}
    </>
  );
}

const methods = ["GET", "POST", "PUT", "PATCH", "DELETE"].map((value) => ({ value }));

function Request({ value, patch }: Patching<HttpRequest>) {
  const t = useTexts();
  return (
    <>
      <TextSetting required label={t("run.url")} value={value.url} onChange={(url) => patch({ url })} />
      <Labelled label={t("run.method")}>
        {(control) => (
          <Choice
            {...control}
            blank={t("run.usualMethod")}
            options={including(methods, value.method)}
            value={value.method}
            onChange={(method) => patch({ method: method || undefined })}
          />
        )}
      </Labelled>
      <Pairs
        label={t("run.headers")}
        value={value.headers}
        onChange={(headers) => patch({ headers: orNothing(headers) })}
      />
      <TextSetting rows={4} label={t("run.body")} value={value.body} onChange={(body) => patch({ body })} />
      <TextSetting label={t("run.result")} value={value.result} onChange={(result) => patch({ result })} />
      <div className="stack snug">
        <Tick
          label={t("run.timeout")}
          checked={value.timeout !== undefined}
          onChange={(limited) => patch({ timeout: limited ? "PT30S" : undefined })}
        />
        {value.timeout !== undefined && (
          <DurationInput value={value.timeout} onChange={(timeout) => patch({ timeout })} />
        )}
      </div>
    </>
  );
}
