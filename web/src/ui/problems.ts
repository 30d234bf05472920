import i18next from "i18next";
import type { Schemas } from "../api/client";
import { addTexts, language } from "../locales/i18n";
import en from "../locales/problems.en";
import zh from "../locales/problems.zh";

declare module "../locales/i18n" {
  interface Areas {
    problems: typeof en;
  }
}

addTexts("problems", en, zh);

type Problem = Pick<Schemas["Problem"], "code" | "params" | "message">;

/** Whether a problem has a text in the reader's language. That text does not name the step. */
export const isTranslated = (problem: Problem) => problem.code !== undefined && Object.hasOwn(en, problem.code);

/** Says what is wrong with a design: by its code in the reader's language, or else in the server's words. */
export function problemText(problem: Problem): string {
  if (!isTranslated(problem)) return problem.message;
  const { params = {} } = problem;
  const label = params[`label_${language()}`] ?? params.label;
  return i18next.t(problem.code as "unreachable", { ns: "problems", replace: { ...params, label } });
}
