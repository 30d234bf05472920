import type { Locator, Page } from "@playwright/test";
import type { StepsDesign } from "../../src/design/design";
import commonEn from "../../src/locales/common.en";
import commonZh from "../../src/locales/common.zh";
import designEn from "../../src/locales/design.en";
import designZh from "../../src/locales/design.zh";
import stepsEn from "../../src/locales/steps.en";
import stepsZh from "../../src/locales/steps.zh";
import { button } from "../admin/helpers";
import { test as base } from "../everyone";
import { expect } from "../fixtures";

const [en, zh] = [
  { common: commonEn, frame: designEn, ...stepsEn },
  { common: commonZh, frame: designZh, ...stepsZh },
];

type Words = typeof en | typeof zh;

/** Fills in a text of the console. */
export const worded = (text: string, values: Record<string, string | number>) =>
  text.replace(/\{\{(\w+)\}\}/g, (_, name) => String(values[name]));

/** Does what a person does in the step designer. */
function designer(page: Page, s: Words) {
  const drawer = page.locator(".step-drawer");
  const card = (name: string) => page.getByRole("article", { name, exact: true });
  return {
    drawer,
    card,
    open: (name: string) => button(card(name), name).click(),
    close: () => button(drawer, s.common.close).click(),
    tab: (tab: keyof typeof s.approval.tab) => drawer.getByRole("tab", { name: s.approval.tab[tab] }).click(),
    part: (part: keyof typeof s.frame.editor.tabs) =>
      page
        .getByRole("navigation", { name: s.frame.editor.parts })
        .getByRole("link", { name: s.frame.editor.tabs[part] })
        .click(),
    select: (name: string, label: string, within = drawer) =>
      within.getByRole("combobox", { name, exact: true }).selectOption({ label }),

    /** Adds a step of the palette after another, and names what opens. */
    async add(after: string, kind: string, name?: string) {
      await button(page, worded(s.canvas.addAfter, { name: after })).click();
      await button(page.getByRole("dialog", { name: s.palette.label }), kind).click();
      if (name) await drawer.locator("header").getByRole("textbox").fill(name);
    },

    async command(name: string, command: string) {
      await button(page, worded(s.menu.label, { name })).click();
      await page.getByRole("menuitem", { name: command, exact: true }).click();
      await expect(page.getByRole("menu")).toHaveCount(0);
    },

    async pickPeople(within: Locator, ...names: string[]) {
      await button(within, s.common.picker.users).click();
      const sheet = page.getByRole("dialog", { name: s.common.picker.users });
      for (const name of names) await sheet.getByRole("button", { name }).click();
      await sheet.getByRole("button", { name: s.common.ok }).click();
    },
  };
}

interface Fixtures {
  s: Words;
  steps: ReturnType<typeof designer>;
  /** Opens a design in the step designer, and gives the way to save it and read what was saved. */
  edit: (design: StepsDesign) => Promise<() => Promise<StepsDesign>>;
}

export const test = base.extend<Fixtures>({
  s: ({ say }, use) => use(say(en, zh)),
  steps: ({ page, s, isMobile }, use, info) => {
    info.skip(isMobile, "designing is for a desk");
    return use(designer(page, s));
  },
  edit: ({ page, s, server, visit }, use) =>
    use(async (design) => {
      const { id } = await server.api<{ id: string }>("POST", "/models", { content: JSON.stringify(design) });
      await visit("mia", `/design/models/${id}/flow`);
      return async () => {
        await button(page, s.common.save).click();
        await expect(page.getByText(s.frame.editor.state.draft)).toBeVisible();
        return JSON.parse((await server.api<{ content: string }>("GET", `/models/${id}`)).content);
      };
    }),
});
