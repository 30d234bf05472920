import type { Page } from "@playwright/test";
import designEn from "../../src/locales/design.en";
import designZh from "../../src/locales/design.zh";
import diagramEn from "../../src/locales/diagram.en";
import diagramZh from "../../src/locales/diagram.zh";
import typesEn from "../../src/locales/nodeTypes.en";
import typesZh from "../../src/locales/nodeTypes.zh";
import stepsEn from "../../src/locales/steps.en";
import stepsZh from "../../src/locales/steps.zh";
import { button } from "../admin/helpers";
import { test as base } from "../everyone";
import { expect } from "../fixtures";
import { openTab } from "./editing";

const en = { design: designEn, diagram: diagramEn, types: typesEn, steps: stepsEn };
const zh = { design: designZh, diagram: diagramZh, types: typesZh, steps: stepsZh };

type Words = typeof en | typeof zh;

/** Does what a person does in the diagram designer. */
function draughtsman(page: Page, { design, diagram }: Words) {
  const dialog = page.getByRole("dialog");
  const panel = page.getByRole("region", { name: diagram.properties });
  const palette = page.getByRole("region", { name: diagram.palette });
  const shape = (id: string) => page.locator(`.djs-element[data-element-id="${id}"]`);
  return {
    panel,
    shape,
    named: (name: string) => page.locator(".djs-shape", { hasText: name }),
    tab: (tab: "form" | "flow") => openTab(page, design.editor.tabs[tab]),

    async begin(name: string) {
      await button(page, design.models.new).click();
      await dialog.getByRole("radio", { name: design.templates.diagram.description }).check();
      await dialog.getByRole("textbox").first().fill(name);
      await button(dialog, design.models.create).click();
      await expect(shape("start")).toBeVisible();
    },

    async import(path: string) {
      await button(page, design.import.action).click();
      await dialog.locator("input[type=file]").setInputFiles(path);
      await button(dialog, design.import.open).click();
    },

    /** Adds a piece after what is selected. */
    async add(piece: string, name?: string) {
      await button(palette, piece).click();
      if (name) await panel.getByRole("textbox", { name: diagram.name, exact: true }).fill(name);
    },

    async addField(type: keyof typeof design.form.types, label: string) {
      await button(page.getByRole("region", { name: design.form.palette }), design.form.types[type]).click();
      await page.getByRole("textbox", { name: design.form.label, exact: true }).fill(label);
    },

    async publishAndStart() {
      await button(page, design.publish.action).click();
      await button(dialog, design.publish.action).click();
      await button(dialog, design.publish.start).click();
    },
  };
}

export const test = base.extend<{ words: Words; draw: ReturnType<typeof draughtsman> }>({
  words: ({ say }, use) => use(say(en, zh)),
  draw: ({ page, words }, use) => use(draughtsman(page, words)),
});
