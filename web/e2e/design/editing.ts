import type { Page } from "@playwright/test";
import en from "../../src/locales/design.en";
import zh from "../../src/locales/design.zh";
import { button } from "../admin/helpers";
import { test as base, expect, type Server } from "../fixtures";

type Texts = typeof en | typeof zh;

export const test = base.extend<{ t: Texts }>({ t: ({ say }, use) => use(say(en, zh)) });

/** A text with its values put in. */
export const worded = (text: string, values: Record<string, string | number>) =>
  text.replace(/\{\{(\w+)\}\}/g, (_, name) => String(values[name]));

export const openTab = (page: Page, name: string) => page.locator(".model-tabs").getByRole("link", { name }).click();

export const stateOf = (page: Page) => page.locator(".model-head").getByRole("status");

/** Saves a model, and gives its id. A design that is text is sent as it is. */
export async function createModel(server: Server, design: object | string) {
  const content = typeof design === "string" ? design : JSON.stringify(design);
  return (await server.api<{ id: string }>("POST", "/models", { content })).id;
}

export const contentOf = async (server: Server, id: string) =>
  (await server.api<{ content: string }>("GET", `/models/${id}`)).content;

export async function save(page: Page) {
  await page.keyboard.press("Control+s");
  await expect(stateOf(page)).toHaveText(/^(Saved|已保存)/);
}

export async function publish(page: Page, t: Texts, version: number) {
  await button(page, t.publish.action).click();
  await button(page.getByRole("dialog"), t.publish.action).click();
  await expect(page.getByText(worded(t.publish.done, { version }))).toBeVisible();
}
