import { DeleteOutlined, PlusOutlined } from "@ant-design/icons";
import { Button } from "antd";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Values } from "./values";
import "./form.css";

interface Props {
  rows: Values[];
  /** What a new row begins with. */
  fresh?: Values;
  /** Its last row cannot be removed. */
  required?: boolean;
  onChange: (rows: Values[]) => void;
  children: (row: Values, index: number) => ReactNode;
}

/** The rows of a table that is being filled in, with the buttons that add and remove one. */
export function RowList({ rows, fresh = {}, required, onChange, children }: Props) {
  const { t } = useTranslation(["everyone", "common"]);
  return (
    <div className="stack">
      {rows.map((row, i) => {
        const name = t("form.row", { number: i + 1 });
        return (
          <fieldset key={name} className="form-row" aria-label={name}>
            <div className="row">
              <span className="grow small muted">{name}</span>
              {(rows.length > 1 || !required) && (
                <Button
                  type="text"
                  size="small"
                  icon={<DeleteOutlined aria-hidden />}
                  aria-label={t("common:removeName", { name })}
                  onClick={() => onChange(rows.toSpliced(i, 1))}
                />
              )}
            </div>
            {children(row, i)}
          </fieldset>
        );
      })}
      <Button type="dashed" icon={<PlusOutlined aria-hidden />} onClick={() => onChange([...rows, fresh])}>
        {t("form.addRow")}
      </Button>
    </div>
  );
}
