import { InboxOutlined } from "@ant-design/icons";
import type { Schemas } from "../../api/client";
import { language } from "../../locales/i18n";
import { isTranslated, problemText } from "../../ui/problems";
import { Tag } from "../../ui/Tag";
import { useTexts } from "../texts";

export function saveFile(name: string, content: Blob) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A place to drop or choose a file. */
export function FileDrop(props: { file?: File; accept: string; hint: string; onChange: (file: File) => void }) {
  const t = useTexts();
  return (
    <label className="admin-drop">
      <InboxOutlined aria-hidden />
      <strong>{props.file?.name ?? t("chooseFile")}</strong>
      <span className="muted small">{props.hint}</span>
      <input
        type="file"
        accept={props.accept}
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) props.onChange(file);
          target.value = ""; // so that the same file can be chosen again once it is mended
        }}
      />
    </label>
  );
}

/** What the server found in a file. A problem that has a code is given in the reader's language. */
export function Problems({ problems }: { problems: Schemas["Problem"][] }) {
  const t = useTexts();
  const words = (problem: Schemas["Problem"]) => {
    // The translation of a design's problem does not name its step, which the server's words do.
    if (!isTranslated(problem) || (problem.element && language() === "en"))
      return <span lang="en">{problem.message}</span>;
    const { sheet, column, heading } = problem.params ?? {};
    const cell = [problem.element, sheet, column && t("import.column", { column }), heading]
      .filter(Boolean)
      .join(" · ");
    return (
      <span>
        {cell && <span className="muted">{cell} </span>}
        {problemText(problem)}
      </span>
    );
  };
  return (
    <ul className="bare admin-problems">
      {problems.map((problem, i) => (
        <li key={i}>
          <Tag tone={problem.warning ? "orange" : "red"}>
            {problem.line ? t("line", { line: problem.line }) : t(problem.warning ? "warning" : "error")}
          </Tag>
          {words(problem)}
        </li>
      ))}
    </ul>
  );
}
