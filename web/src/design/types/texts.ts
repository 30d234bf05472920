import { useTranslation } from "react-i18next";
import { addTexts } from "../../locales/i18n";
import en from "../../locales/nodeTypes.en";
import zh from "../../locales/nodeTypes.zh";
import "./types.css";

declare module "../../locales/i18n" {
  interface Areas {
    nodeTypes: typeof en;
  }
}

addTexts("nodeTypes", en, zh);

export const useTexts = () => useTranslation(["nodeTypes", "common", "everyone"]).t;
