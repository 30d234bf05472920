import type { Page } from "@playwright/test";
import stepsEn from "../../src/locales/steps.en";
import { button } from "../admin/helpers";
import { expect, inspect, type Server } from "../fixtures";
import { contentOf, createModel, openTab, save, stateOf, test, worded } from "./editing";

const trip = (process: string) => ({
  process,
  name: "Trip",
  form: [{ field: "city", type: "text", label: "City" }],
  steps: [{ approve: "boss", name: "Boss", by: "bob" }],
});

const card = (page: Page, name: string) => button(page.locator(".builder-canvas"), name);

const saveAsAnother = (server: Server, id: string, revision: number, design: object) =>
  server.api("PUT", `/models/${id}`, { revision, content: JSON.stringify(design) });

test("unsaved work survives a reload, and is undone change by change", async ({ page, visit, server, t }) => {
  const id = await createModel(server, trip("reloaded"));
  await visit("mia", `/design/models/${id}/form`);
  await button(page, t.form.types.date).click();
  await expect(page.getByLabel(t.form.label)).toBeFocused();
  await page.keyboard.type("Leaving on");
  await button(page, t.editor.undo).click();
  await expect(card(page, t.form.types.date)).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(stateOf(page)).toHaveText(t.editor.state.draft);
  await button(page, t.editor.redo).click();
  await button(page, t.editor.redo).click();

  await page.reload();
  await expect(page.getByText(t.editor.restored)).toBeVisible();
  await expect(card(page, "Leaving on")).toBeVisible();
  expect(await contentOf(server, id)).not.toContain("Leaving on");
  await button(page, t.editor.discard).click();
  await expect(card(page, "Leaving on")).toBeHidden();
  await button(page, t.editor.undo).click();
  await save(page);
  await page.reload();
  await expect(card(page, "Leaving on")).toBeVisible();
  await expect(page.getByText(t.editor.restored)).toBeHidden();
});

test("two editors cannot overwrite each other, and neither loses work @everywhere", async ({
  page,
  visit,
  server,
  t,
}) => {
  const id = await createModel(server, trip("shared"));
  await visit("mia", `/design/models/${id}/form`);
  await button(page, t.form.types.date).click();
  await saveAsAnother(server, id, 1, { ...trip("shared"), name: "Business trip" });
  // Work that is brought back still knows what it began from.
  await page.reload();
  await expect(card(page, t.form.types.date)).toBeVisible();
  await page.keyboard.press("Control+s");
  await expect(page.getByRole("dialog", { name: t.conflict.title })).toBeVisible();
  await inspect(page, "design-conflict");
  await page.getByRole("button", { name: t.conflict.combine }).click();
  await save(page);
  const combined = JSON.parse(await contentOf(server, id));
  expect(combined).toMatchObject({ name: "Business trip", form: [{ field: "city" }, { type: "date" }] });

  await button(page, t.form.types.money).click();
  const theirs = { ...combined, form: [{ field: "country", type: "text" }] };
  await saveAsAnother(server, id, 3, theirs);
  await button(page, t.publish.action).click();
  await button(page.getByRole("dialog"), t.publish.action).click();
  await expect(page.getByRole("button", { name: t.conflict.theirs })).toBeVisible();
  await expect(page.getByRole("button", { name: t.conflict.combine })).toBeHidden();
  await page.getByRole("button", { name: t.conflict.copy }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    worded(t.models.copyName, { name: "Business trip" }),
  );
  expect(JSON.parse(await contentOf(server, id))).toEqual(theirs);
  await openTab(page, t.editor.tabs.form);
  await expect(card(page, t.form.types.money)).toBeVisible();
});

test("work on a draft that someone has deleted can be saved as a copy", async ({ page, visit, server, t }) => {
  const id = await createModel(server, { ...trip("deleted"), title: `Trip from \${applicant.name}` });
  await visit("mia", `/design/models/${id}/form`);
  await button(page, t.form.types.date).click();
  await server.api("DELETE", `/models/${id}`);
  await button(page, "Save").click();
  await expect(page.getByText(t.conflict.deleted)).toBeVisible();
  await page.getByRole("button", { name: t.conflict.copy }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Trip (copy)");
  await openTab(page, t.editor.tabs.basics);
  await expect(page.getByLabel(stepsEn.process.title)).toHaveValue("Trip (copy) from [Applicant]");
});

test("a problem is listed with its path, and leads to its step @everywhere", async ({ page, visit, server, t }) => {
  const design = trip("faulty");
  const id = await createModel(server, { ...design, steps: [...design.steps, { approve: "legal", name: "Legal" }] });
  await visit("mia", `/design/models/${id}/form`);
  await page.locator(".problem-count").click();
  const problem = page.getByRole("list", { name: t.problems.title }).getByRole("button");
  await expect(problem).toContainText("Boss → Legal");
  await inspect(page, "design-problems");
  await problem.click();
  await expect(page.getByRole("article", { name: "Legal" })).toHaveAttribute("aria-current", "true");
  await inspect(page, "design-flow");
  await openTab(page, t.editor.tabs.try);
  await expect(page.getByText(t.try.blocked)).toBeVisible();
});
