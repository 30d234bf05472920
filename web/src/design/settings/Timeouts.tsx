import { listOf } from "../../form/values";
import { Labelled } from "../../ui/Labelled";
import type { ApprovalSettings, Timeout } from "../design";
import { AddButton, Count, Options, RemoveButton } from "./controls";
import { orNothing, type Patching, patched } from "./patched";
import { useTexts } from "./texts";
import { CalendarChoice, DurationInput } from "./times";

const deeds = {
  approve: ["remind", "escalate", "approve", "approveTurn", "reject"],
  handle: ["remind", "escalate", "approve", "approveTurn"],
} as const;

/** What happens when a step's people take too long. */
export function Timeouts({ kind, value, patch }: Patching<ApprovalSettings> & { kind: "approve" | "handle" }) {
  const t = useTexts();
  const timeouts = listOf<Timeout>(value.timeout);
  const change = (next: Timeout[]) => patch({ timeout: orNothing(next) });
  const fresh: Timeout = timeouts.length > 0 ? { after: "P3D", do: "escalate" } : { after: "P1D", do: "remind" };
  return (
    <Labelled group label={t("timeout.label")}>
      {() => (
        <div className="stack snug">
          {timeouts.length === 0 && <p className="small muted">{t("timeout.none")}</p>}
          {timeouts.map((timeout, i) => {
            const name = t("timeout.entry", { number: i + 1 });
            const edit = (next: Partial<Timeout>) => change(timeouts.with(i, patched(timeout, next)));
            return (
              <fieldset key={name} className="setting-box timeout" aria-label={name}>
                <span className="small muted">{t("timeout.after")}</span>
                <div className="stack snug">
                  <div className="row">
                    <DurationInput value={timeout.after} onChange={(after) => edit({ after })} />
                    <RemoveButton name={name} onClick={() => change(timeouts.toSpliced(i, 1))} />
                  </div>
                  <CalendarChoice value={timeout.calendar} onChange={(calendar) => edit({ calendar })} />
                </div>
                <span className="small muted">{t("timeout.deed")}</span>
                <div className="row">
                  <Options<Timeout["do"]>
                    aria-label={t("timeout.deed")}
                    values={deeds[kind].filter(
                      (deed) => deed !== "approveTurn" || value.vote === "inOrder" || deed === timeout.do,
                    )}
                    words={(deed) => t(`timeout.do.${kind === "handle" && deed === "approve" ? "complete" : deed}`)}
                    value={timeout.do}
                    onChange={(deed) => edit({ do: deed, times: undefined })}
                  />
                  {timeout.do === "remind" && (
                    <Count
                      aria-label={t("timeout.timesLabel")}
                      suffix={t("timeout.times", { count: timeout.times ?? 1 })}
                      max={1000}
                      value={timeout.times ?? 1}
                      onChange={(times) => edit({ times: times === 1 ? undefined : times })}
                    />
                  )}
                </div>
              </fieldset>
            );
          })}
          <AddButton onClick={() => change([...timeouts, fresh])}>{t("timeout.add")}</AddButton>
        </div>
      )}
    </Labelled>
  );
}
