import { Button, Input, type InputRef } from "antd";
import { useRef } from "react";
import { Labelled } from "../../ui/Labelled";
import type { ProcessSettings } from "../design";
import type { Patching } from "./patched";
import { useTexts } from "./texts";
import { quotables, showTitle, storeTitle } from "./title";

/** The title of a request, in which fields appear by their labels. */
export function TitleSetting({ value, patch }: Patching<ProcessSettings>) {
  const t = useTexts();
  const input = useRef<InputRef>(null);
  const known = quotables(value.form ?? [], t("applicant.name"));
  const shown = showTitle(String(value.title ?? ""), known);
  const change = (text: string) => patch({ title: storeTitle(text, known) || undefined });
  const insert = (part: string) => {
    const box = input.current?.input;
    const caret = (box === document.activeElement ? box?.selectionEnd : null) ?? shown.length;
    change(shown.slice(0, caret) + part + shown.slice(caret));
  };
  return (
    <Labelled label={t("process.title")}>
      {(control) => (
        <div className="stack snug">
          <Input
            {...control}
            ref={input}
            autoComplete="off"
            placeholder={t("process.titlePlaceholder")}
            value={shown}
            onChange={({ target }) => change(target.value)}
          />
          <div className="row wrap">
            <span className="small muted">{t("process.insert")}</span>
            {known.map(({ label, shown: part }) => (
              <Button
                key={label}
                size="small"
                shape="round"
                onMouseDown={(event) => event.preventDefault()} // the caret stays where it is
                onClick={() => insert(part)}
              >
                {label}
              </Button>
            ))}
          </div>
        </div>
      )}
    </Labelled>
  );
}
