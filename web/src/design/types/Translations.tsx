import { Input } from "antd";
import type { Language } from "../../locales/i18n";
import { orNothing, type Patching, patched } from "../settings/patched";
import { useTexts } from "./texts";
import { type NodeType, textsOf } from "./useNodeTypes";

const languages: Language[] = ["zh", "en"];

/** The name and the other texts of a type, in each language of the console. */
export function Translations({ value: type, patch }: Patching<NodeType>) {
  const t = useTexts();
  const { names = {}, translations = {} } = type;
  const nameRow = {
    key: "name",
    text: type.name,
    read: (language: Language) => names[language],
    write: (language: Language, words?: string) => patch({ names: orNothing(patched(names, { [language]: words })) }),
  };
  const rowOf = (text: string) => ({
    key: `text ${text}`,
    text,
    read: (language: Language) => new Map(Object.entries(translations[language] ?? {})).get(text),
    write(language: Language, words?: string) {
      const own = orNothing(patched(translations[language] ?? {}, { [text]: words }));
      patch({ translations: orNothing(patched(translations, { [language]: own })) });
    },
  });
  const rows = [nameRow, ...textsOf(type).map(rowOf)].filter(({ text }) => text);
  if (rows.length === 0) return null;
  return (
    <section className="stack" aria-label={t("translations.title")}>
      <div>
        <h2>{t("translations.title")}</h2>
        <p className="muted">{t("translations.help")}</p>
      </div>
      <div className="card">
        <table className="type-translations">
          <thead>
            <tr>
              {(["text", ...languages] as const).map((column) => (
                <th key={column} scope="col" className="small muted">
                  {t(`translations.${column}`)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, text, read, write }) => (
              <tr key={key}>
                <th scope="row">{text}</th>
                {languages.map((language) => (
                  <td key={language}>
                    <Input
                      aria-label={t("translations.cell", { text, language: t(`translations.${language}`) })}
                      value={read(language)}
                      onChange={({ target }) => write(language, target.value || undefined)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
