import i18next from "i18next";
import { useTranslation } from "react-i18next";
import chinese from "../../locales/bpmn-js";
import en from "../../locales/diagram.en";
import zh from "../../locales/diagram.zh";
import { addTexts, language } from "../../locales/i18n";

declare module "../../locales/i18n" {
  interface Areas {
    diagram: typeof en;
  }
}

addTexts("diagram", en, zh);

export const useTexts = () => useTranslation(["diagram", "common"]).t;

/** For what is drawn outside React. */
export const texts = i18next.getFixedT(null, "diagram");

/** bpmn-js names each of its texts by its English. */
export function translate(english: string, values: Record<string, string> = {}) {
  const template = (language() === "zh" && chinese[english]) || english;
  return template.replace(/\{(\w+)\}/g, (all, name) => values[name] ?? all);
}
