import { ArrowUpOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { useName } from "../../api/names";
import { listOf } from "../../form/values";
import { Person } from "../../ui/Person";
import { PersonPicker } from "../../ui/Picker";
import type { ApprovalSettings, Field, Selector, Vote, VoteRule } from "../design";
import { Count, RadioSetting, RemoveButton, Tick } from "./controls";
import { PeopleWords } from "./PeopleWords";
import { orNothing, type Patching, patched } from "./patched";
import { namedUsers } from "./people";
import { useTexts } from "./texts";
import { modeOf, needOf, type VoteMode, voteModes } from "./vote";

type Props = Patching<ApprovalSettings> & { fields: Field[] };

export function VoteEditor({ kind, value, patch, fields }: Props & { kind: "approve" | "handle" }) {
  const t = useTexts();
  const rule = typeof value.vote === "object" ? value.vote : undefined;
  const mode = modeOf(value.vote);
  const voteOf = (next: VoteMode): Vote | undefined => {
    if (next === "count" || next === "percent") return { ...rule, need: next === "count" ? 2 : "60%" };
    return next === "any" ? undefined : next;
  };
  const patchRule = (change: Partial<VoteRule>) => rule && patch({ vote: patched(rule, change) });
  return (
    <RadioSetting
      label={t("vote.label")}
      values={voteModes}
      words={(option) => t(`vote.${kind}.${option}`)}
      value={mode}
      onChange={(next) => patch({ vote: voteOf(next) })}
    >
      {mode === "inOrder" && <Order value={value} patch={patch} fields={fields} />}
      {rule && (
        <div className="setting-box">
          <div className="row">
            <span aria-hidden>{t("vote.need")}</span>
            {mode === "percent" ? (
              <Count
                aria-label={t("vote.need")}
                max={100}
                suffix="%"
                precision={Number.isInteger(needOf(rule.need)) ? 0 : 2}
                value={needOf(rule.need)}
                onChange={(share) => patchRule({ need: `${share}%` })}
              />
            ) : (
              <Count aria-label={t("vote.need")} value={needOf(rule.need)} onChange={(need) => patchRule({ need })} />
            )}
          </div>
          {kind === "approve" && (
            <Tick
              label={t("vote.veto")}
              checked={rule.veto}
              onChange={(veto) => patchRule({ veto: veto || undefined })}
            />
          )}
          <Weights
            named={namedUsers(value.by)}
            weights={rule.weights ?? {}}
            onChange={(weights) => patchRule({ weights: orNothing(weights) })}
          />
        </div>
      )}
    </RadioSetting>
  );
}

/** The turns of a vote in order. */
function Order({ value, patch, fields }: Props) {
  const t = useTexts();
  const turns = listOf<Selector | string>(value.by);
  if (turns.length < 2) return null;
  return (
    <ol className="setting-box turns" aria-label={t("vote.order")}>
      {turns.map((turn, i) => {
        const number = i + 1;
        return (
          <li key={number} className="row">
            <span className="muted">{number}</span>
            <span className="grow">
              <PeopleWords people={turn} fields={fields} />
            </span>
            {i > 0 && (
              <Button
                type="text"
                size="small"
                icon={<ArrowUpOutlined aria-hidden />}
                aria-label={t("vote.earlier", { number })}
                onClick={() => patch({ by: turns.toSpliced(i, 1).toSpliced(i - 1, 0, turn) })}
              />
            )}
          </li>
        );
      })}
    </ol>
  );
}

interface WeightsProps {
  /** The voters, where they are known. */
  named?: string[];
  weights: Record<string, number>;
  onChange: (weights: Record<string, number>) => void;
}

function Weights({ named, weights, onChange }: WeightsProps) {
  const t = useTexts();
  const weighted = Object.keys(weights);
  const without = (user: string) => Object.fromEntries(Object.entries(weights).filter(([other]) => other !== user));
  return (
    <>
      {[...new Set([...(named ?? []), ...weighted])].map((user) => (
        <Weight
          key={user}
          user={user}
          weight={weighted.includes(user) ? Number(weights[user]) : 1}
          onChange={(weight) =>
            onChange(weight === 1 && named?.includes(user) ? without(user) : { ...weights, [user]: weight })
          }
          onRemove={named?.includes(user) ? undefined : () => onChange(without(user))}
        />
      ))}
      {!named && (
        <PersonPicker
          label={t("vote.addWeight")}
          exclude={weighted}
          onChange={([user]) => user && onChange({ ...weights, [user]: 2 })}
        />
      )}
    </>
  );
}

interface WeightProps {
  user: string;
  weight: number;
  onChange: (weight: number) => void;
  onRemove?: () => void;
}

function Weight({ user, weight, onChange, onRemove }: WeightProps) {
  const t = useTexts();
  const name = useName("users", user);
  return (
    <div className="row">
      <span className="grow">
        <Person id={user} />
      </span>
      <span className="small muted" aria-hidden>
        {t("vote.weight")}
      </span>
      <Count aria-label={t("vote.weightOf", { name })} max={1_000_000} value={weight} onChange={onChange} />
      {onRemove && <RemoveButton name={name} onClick={onRemove} />}
    </div>
  );
}
