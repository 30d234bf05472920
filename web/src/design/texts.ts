import { useTranslation } from "react-i18next";
import "../admin/texts";
import en from "../locales/design.en";
import zh from "../locales/design.zh";
import { addTexts } from "../locales/i18n";

declare module "../locales/i18n" {
  interface Areas {
    design: typeof en;
  }
}

addTexts("design", en, zh);

export const useTexts = () => useTranslation(["design", "admin", "common"]).t;

export type Texts = ReturnType<typeof useTexts>;
