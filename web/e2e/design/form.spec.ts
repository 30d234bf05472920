import type { Locator, Page } from "@playwright/test";
import { button } from "../admin/helpers";
import { expect, inspect } from "../fixtures";
import { contentOf, createModel, openTab, save, test, worded } from "./editing";

const card = (page: Page, name: string) => button(page.locator(".builder-canvas"), name);
const labels = (page: Page) => page.locator(".builder-canvas .field-label");
const palette = (page: Page, name: string) => button(page.locator(".builder-palette"), name);

/** Drops something just below the top edge of another. */
async function drag(page: Page, from: Locator, to: Locator) {
  await from.hover();
  await page.mouse.down();
  const { x, y, width } = (await to.boundingBox()) ?? { x: 0, y: 0, width: 0 };
  await page.mouse.move(x + width / 2, y + 4, { steps: 5 });
  await expect(page.locator("[data-over=true]")).toHaveCount(1);
  await page.mouse.up();
  await expect(page.locator(".builder-cargo")).toHaveCount(0);
  // dnd-kit swallows clicks until a timer of 50 ms has fired. One that is set later in the same page fires after it.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
}

test("a form is built by dragging, clicking and keys, and previewed @everywhere", async ({
  page,
  visit,
  server,
  t,
  say,
}) => {
  const { types } = t.form;
  const id = await createModel(server, { process: "built", name: "Built", steps: [] });
  await visit("mia", `/design/models/${id}/form`);
  await inspect(page, "design-form-empty");
  await palette(page, types.table).click();
  await expect(page.locator(".builder-fault")).toBeVisible();
  await drag(page, palette(page, types.money), page.getByText(t.form.noColumns));
  await page.getByLabel(t.form.label).fill("Cost");
  await page.getByLabel(t.form.bounds.value.min).fill("0.10");
  await button(page, worded(t.form.addTotal, { name: "Cost" })).click();
  await drag(page, palette(page, types.choice), card(page, types.table));
  await page.getByLabel(worded(t.form.option, { number: 2 }), { exact: true }).fill("Abroad");
  await palette(page, types.text).press("Enter");
  await page.getByLabel(t.form.label).fill("Country");
  await page.getByLabel(t.form.required).check();
  await page.getByLabel(t.form.shown).selectOption("when");
  await page.locator(".rule select").first().selectOption({ label: types.choice });
  await page.getByRole("checkbox", { name: "Abroad" }).check();
  await expect(labels(page)).toHaveText([types.choice, "Country", types.table, "Cost", t.form.total]);
  await inspect(page, "design-form-condition");

  // The condition outlives a rewording of its option.
  await card(page, types.choice).click();
  await page.getByLabel(worded(t.form.option, { number: 2 }), { exact: true }).fill("Overseas");
  await inspect(page, "design-form-options");

  await drag(page, card(page, t.form.total), card(page, types.choice));
  await expect(labels(page).first()).toHaveText(t.form.total);
  await button(page, worded(t.form.tools.down, { name: t.form.total })).focus();
  for (let i = 0; i < 3; i++) await page.keyboard.press("Enter");
  await expect(labels(page).last()).toHaveText(t.form.total);

  await page.getByText(t.form.views.preview).click();
  await page.getByLabel(types.choice).selectOption({ label: "Overseas" });
  await button(page, say("Add an item", "添加明细")).click();
  await page.getByLabel("Cost").fill("1000.10");
  await expect(page.getByLabel(t.form.total)).toHaveText("1,000.10");
  await button(page, say("Submit", "提交")).click();
  await expect(page.getByLabel("Country")).toHaveAttribute("aria-invalid", "true");
  await inspect(page, "design-preview");
  await save(page);
  expect(await contentOf(server, id)).toContain('"min": "0.10"');
});

test("every type of field can be added as it comes", async ({ page, visit, server, t }) => {
  const id = await createModel(server, { process: "typed", name: "Typed", steps: [{ approve: "a", by: "bob" }] });
  await visit("mia", `/design/models/${id}/form`);
  for (const type of Object.values(t.form.types)) await palette(page, type).click();
  await button(page, t.form.addColumn).click();
  await page.getByRole("menuitem", { name: t.form.types.number }).click();
  await expect(page.getByLabel(t.form.label)).toBeFocused();
  await card(page, t.form.types.number).first().click();
  await page.getByLabel(t.form.source).selectOption("days");
  await save(page);
  const content = await contentOf(server, id);
  expect(JSON.parse(content).form).toHaveLength(13);
  expect(content).toContain("workingDays(dateRange_");
  expect(await server.api("POST", "/designs/check", { content })).toEqual({ problems: [] });
});

test("steps follow a field's new key, and keep it from being deleted @everywhere", async ({
  page,
  visit,
  server,
  t,
}) => {
  const boss = { approve: "boss", name: "Boss", by: "bob", fields: { sum: "edit" } };
  const id = await createModel(server, {
    process: "followed",
    name: "Followed",
    summary: ["sum", "account"],
    form: [
      { field: "sum", type: "money", label: "Sum" },
      { field: "account", type: "text", label: "Account" },
      { field: "tax", type: "money", label: "Tax", computed: "fee / 5" },
      { field: "fee", type: "money", label: "Fee" },
    ],
    steps: [{ id: "size", choose: [{ id: "big", name: "Large", when: "sum > 9", steps: [boss] }, { steps: [] }] }],
  });
  await visit("mia", `/design/models/${id}/form`);
  await page.getByText(t.form.views.permissions).click();
  await page.getByLabel(worded(t.form.accessOf, { field: "Account", step: "Boss" })).selectOption("hidden");
  await page.getByLabel(worded(t.form.accessOf, { field: "Fee", step: "Boss" })).selectOption("hidden");
  await expect(page.getByLabel(worded(t.form.accessOf, { field: "Tax", step: "Boss" }))).toHaveValue("hidden");
  await inspect(page, "design-permissions");
  await save(page);
  expect(await contentOf(server, id)).toContain('"account": "hidden"');

  await page.getByText(t.form.views.build, { exact: true }).click();
  await button(page, worded(t.form.tools.remove, { name: "Account" })).click();
  await button(page, worded(t.form.tools.remove, { name: "Sum" })).click();
  await inspect(page, "design-field-needed");
  await button(page.getByRole("dialog"), "Large").click();
  await expect(page.getByRole("article", { name: "Large" })).toHaveAttribute("aria-current", "true");

  await openTab(page, t.editor.tabs.form);
  await card(page, "Sum").click();
  await page.locator(".builder-panel summary").click();
  await page.getByLabel(t.form.key).fill("amount");
  await page.keyboard.press("Enter");
  await save(page);
  const saved = JSON.parse(await contentOf(server, id));
  expect(saved.summary).toEqual(["amount"]);
  expect(saved.steps[0].choose[0].when).toBe("amount > 9");
  expect(saved.steps[0].choose[0].steps[0].fields).toEqual({ amount: "edit", fee: "hidden" });
});

test("a field changes its type, within what reads it, and a trial says what to do about nobody", async ({
  page,
  visit,
  server,
  t,
}) => {
  const id = await createModel(server, {
    process: "retyped",
    name: "Retyped",
    form: [
      { field: "note", type: "text", label: "Note" },
      { field: "cost", type: "number", label: "Cost" },
      { field: "tax", type: "number", label: "Tax", computed: "cost * 2" },
    ],
    steps: [{ approve: "a", by: { role: "vacant" } }],
  });
  await visit("mia", `/design/models/${id}/form`);
  const type = page.getByLabel(t.form.type, { exact: true });
  await card(page, "Cost").click();
  await expect(type.locator("option")).toHaveText([t.form.types.number, t.form.types.money]);
  await card(page, "Note").click();
  await type.selectOption("date");
  await expect(page.locator(".builder-panel h2")).toHaveText(t.form.types.date);
  await expect(page.getByLabel(t.form.label)).toHaveValue("Note");
  await openTab(page, t.editor.tabs.try);
  await expect(page.getByText(t.try.nobody)).toBeVisible();
  await expect(page.locator(".trial-route .step").last()).toHaveClass(/ahead/); // and no outcome
});
