import i18next from "i18next";
import { useTranslation } from "react-i18next";
import { addTexts } from "../../locales/i18n";
import en from "../../locales/steps.en";
import zh from "../../locales/steps.zh";
import "./settings.css";

declare module "../../locales/i18n" {
  interface Areas {
    steps: typeof en;
  }
}

addTexts("steps", en, zh);

export const useTexts = () => useTranslation(["steps", "common"]).t;

/** The same, outside a component. */
export const textsNow = () => i18next.getFixedT(null, ["steps", "common"] as const);

export type Texts = ReturnType<typeof useTexts>;
