import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { button, confirm, download, row } from "../admin/helpers";
import { expect, inspect } from "../fixtures";
import { contentOf, createModel, openTab, publish, save, stateOf, test, worded } from "./editing";

const listed = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

async function pick(page: Page, name: string, choice: string) {
  await listed(page, name).locator("[aria-haspopup=menu]").click();
  await page.getByRole("menuitem", { name: choice }).click();
}

async function importFile(page: Page, name: string, content: string) {
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

test("a template is tried, published and requested @everywhere", async ({ page, visit, t, say }) => {
  const words = t.templates.expense;
  await visit("mia", "/design/models");
  await inspect(page, "design-models");
  await button(page, t.models.new).click();
  await page.getByRole("radio", { name: words.description }).check();
  await inspect(page, "design-new");
  await button(page, t.models.create).click();
  await button(page, t.templates.total).click();
  await expect(button(page, t.problems.none)).toBeVisible();
  await inspect(page, "design-form");

  await openTab(page, t.editor.tabs.try);
  await button(page, t.try.another).click();
  await page.getByRole("button", { name: /Ann Lee/ }).click();
  const route = page.locator(".trial-route");
  await expect(route).toContainText("Bob Chen");
  await page.getByLabel(words.amount).fill("5000");
  await expect(page.getByLabel(t.templates.total)).toHaveText("5,000.00");
  await expect(route).toContainText(say("Approved", "已通过"));
  await expect(route).not.toContainText("Grace Lin");
  await page.getByLabel(words.amount).fill("5000.01");
  await expect(route).toContainText("Grace Lin");
  await inspect(page, "design-try");
  await openTab(page, t.editor.tabs.basics);
  await inspect(page, "design-basics");
  await openTab(page, t.editor.tabs.try);
  await expect(page.getByLabel(words.amount)).toHaveValue("5000.01");

  await publish(page, t, 1);
  await inspect(page, "design-published");
  await button(page, t.publish.start).click();
  await expect(page.locator(".model-editor")).toHaveCount(0);
  await page.getByLabel(words.purpose).fill("Fair");
  await page.getByLabel(words.kind).selectOption(words.kinds.hotel);
  await page.getByLabel(words.amount).fill("80");
  await button(page, say("Submit", "提交")).click();
  await expect(page.getByText(worded(words.title, { who: "赵敏 Mia Zhao", what: "Fair" })).first()).toBeVisible();
});

test("the other beginnings have no errors @everywhere", async ({ page, visit, t, say }) => {
  await visit("mia", "/design/models");
  for (const from of ["leave", "purchase", "steps"] as const) {
    await button(page, t.models.new).click();
    await page.getByRole("radio", { name: t.templates[from].description }).check();
    await page.getByRole("dialog").getByRole("textbox").fill(`From ${from}`);
    await button(page, t.models.create).click();
    const verdict = from === "steps" ? say("1 warning", "1 条警告") : t.problems.none;
    await expect(button(page, verdict)).toBeVisible();
    if (from === "leave") {
      await button(page, t.templates.leave.days).click();
      await expect(page.getByLabel(t.form.calendar)).toHaveValue("office");
    }
    await page.getByRole("link", { name: t.editor.back }).click();
    await expect(listed(page, `From ${from}`)).toContainText(t.models.draft);
  }
});

test("an import is reported by element, and keeps digits and unknown keys @everywhere", async ({
  page,
  visit,
  t,
  say,
}) => {
  await visit("mia", "/design/models");
  await button(page, t.import.action).click();
  await importFile(page, "broken.bpmn", "<definitions");
  await expect(page.getByText(t.import.unreadable)).toBeVisible();
  await importFile(
    page,
    "loan.yaml",
    `process: loan
name: Loan
form: [{field: sum, type: money, label: Sum, default: 1000.10}]
steps:
  - {set: note, variables: {account: 1790000000000000001}}
  - {approve: boss, name: Boss, by: [bob]}
  - {approve: legal, name: Legal, by: {role: lawyers}, colour: red}`,
  );
  await expect(page.getByRole("region", { name: "Legal" })).toContainText("colour");
  await inspect(page, "design-import");
  await button(page, t.import.open).click();

  await openTab(page, t.editor.tabs.basics);
  await page.getByLabel(say("Name", "名称")).first().fill("Staff loan");
  await save(page);
  await button(page, t.publish.action).click();
  await expect(page.getByText(t.publish.blocked)).toBeVisible();
  await expect(button(page.getByRole("dialog"), t.publish.action)).toBeDisabled();
  await inspect(page, "design-blocked");
  await page.getByRole("dialog").getByRole("button", { name: "Legal" }).first().click();
  await expect(page.getByRole("article", { name: "Legal" })).toHaveAttribute("aria-current", "true");

  await page.getByRole("link", { name: t.editor.back }).click();
  await listed(page, "Staff loan").locator("[aria-haspopup=menu]").click();
  const file = readFileSync(await download(page, page.getByRole("menuitem", { name: t.models.exportSource })), "utf8");
  for (const kept of ['"default": 1000.10', '"account": 1790000000000000001', '"colour": "red"'])
    expect(file).toContain(kept);
  await pick(page, "Staff loan", t.models.delete);
  await confirm(page, t.models.delete);
  await expect(listed(page, "Staff loan")).toHaveCount(0);
});

test("a published process is edited, taken back to a version and disabled", async ({ page, visit, server, t }) => {
  await server.api(
    "POST",
    "/deployments?name=letterhead.yaml",
    "{process: letterhead, name: Letterhead, steps: [{approve: a, by: bob}]}",
  );
  await server.api("POST", "/instances", { process: "letterhead", by: "sam" });
  await visit("mia", "/design/models");
  await button(listed(page, "Letterhead"), "Edit").click();
  await expect(stateOf(page)).toHaveText(t.editor.state.published);
  await openTab(page, t.editor.tabs.basics);
  await page.getByLabel("Name").first().fill("Company letterhead");
  await publish(page, t, 2);

  await page.getByRole("link", { name: t.publish.move }).click();
  await expect(row(page, "v2")).toContainText("Current");
  await expect(button(row(page, "v1"), "Move its instances")).toBeVisible();
  await expect(button(row(page, "v2"), "Move its instances")).toHaveCount(0); // it has none

  await page.goto("/design/models");
  await pick(page, "Company letterhead", "Versions");
  await button(row(page, "v1"), t.versions.restore).click();
  await confirm(page, t.versions.restoreConfirm);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Letterhead");
  await expect(stateOf(page)).toHaveText(t.editor.state.changed);
  expect(await server.api("GET", "/definitions/letterhead")).toMatchObject({ name: "Company letterhead", version: 2 });

  await page.getByRole("link", { name: t.editor.back }).click();
  await pick(page, "Letterhead", t.publish.action);
  await button(page.getByRole("dialog"), t.publish.action).click();
  await confirm(page, "OK");
  await pick(page, "Letterhead", "Disable");
  await confirm(page, "Disable");
  await expect(listed(page, "Letterhead")).toContainText("Disabled v3");
  expect(await server.api("GET", "/definitions/letterhead")).toMatchObject({
    name: "Letterhead",
    version: 3,
    disabled: true,
  });
});

test("a draft supersedes another's process only when told to", async ({ page, visit, server, t }) => {
  await server.api("POST", "/deployments?name=car.yaml", "{process: car, name: Car, steps: []}");
  const id = await createModel(server, { process: "car", name: "Pool car", programOnly: true, steps: [] });
  await visit("mia", "/design/models");
  await button(listed(page, "Car"), "Edit").click();
  await expect(page.getByText(worded(t.versions.replacesTwin, { name: "Pool car" }))).toBeVisible();
  await page.goto(`/design/models/${id}`);
  await button(page, t.publish.action).click();
  await button(page.getByRole("dialog"), t.publish.action).click();
  await expect(button(page, t.publish.replace)).toBeVisible();
  expect(await server.api("GET", "/definitions/car")).toMatchObject({ version: 1 });
  await button(page, t.publish.replace).click();
  await expect(page.getByText(worded(t.publish.done, { version: 2 }))).toBeVisible();
  await expect(button(page, t.publish.start)).toHaveCount(0); // only another system may
});

test("a graph opens as a diagram, and saving makes it BPMN", async ({ page, visit, server, t }) => {
  const id = await createModel(server, {
    process: "drawn",
    name: "Drawn",
    nodes: [
      { id: "begin", type: "start" },
      { id: "finish", type: "end" },
    ],
    edges: [{ source: "begin", target: "finish" }],
  });
  await visit("mia", `/design/models/${id}`);
  await expect(page.getByText(t.editor.graph)).toBeVisible();
  await expect(page.locator(".djs-shape[data-element-id=begin]")).toBeVisible();
  await openTab(page, t.editor.tabs.form);
  await button(page, t.form.types.date).click();
  await save(page);
  await expect(page.getByText(t.editor.graph)).toBeHidden();
  expect(await contentOf(server, id)).toMatch(/^<\?xml.*type: date/s);
});

test("a new diagram opens with its start, a manager and a title", async ({ page, visit, t }) => {
  await visit("mia", "/design/models");
  await button(page, t.models.new).click();
  await page.getByRole("radio", { name: t.templates.diagram.description }).check();
  await page.getByRole("dialog").getByRole("textbox").fill("R&D <visit>");
  await button(page, t.models.create).click();
  await expect(page.locator(".djs-shape[data-element-id=start]")).toBeInViewport();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("R&D <visit>");
  await expect(stateOf(page)).toHaveText(t.editor.state.draft);
  await expect(button(page, "1 warning")).toBeVisible();
  await inspect(page, "design-new-diagram");
  await openTab(page, t.editor.tabs.basics);
  await expect(page.getByRole("group", { name: "Who manages it" })).toContainText("Mia Zhao");
  await page.getByLabel("Name").first().fill("Visit");
  await expect(page.getByRole("textbox", { name: /^Title/ })).toHaveValue("Visit from [Applicant]");
});

test("a process with no form is tried with variables", async ({ page, visit, server, t }) => {
  const arms = [{ when: "days > 3", steps: [{ approve: "hr", by: "hana" }] }, { steps: [] }];
  const id = await createModel(server, { process: "formless", steps: [{ choose: arms }] });
  await visit("mia", `/design/models/${id}/try`);
  await button(page, t.try.addVariable).click();
  await page.getByRole("combobox").first().fill("days");
  await page.getByRole("textbox", { name: "Value" }).fill("4");
  await expect(page.locator(".trial-route")).toContainText("Hana Wu");
  await inspect(page, "design-try-variables");
});

test("on a phone the list works, and the editor asks for a desk @everywhere", async ({ page, visit, server, t }) => {
  await createModel(server, { process: "visitor", name: "Visitor", steps: [{ approve: "host", by: "bob" }] });
  await page.setViewportSize({ width: 360, height: 740 });
  await visit("mia", "/design/models");
  await expect(listed(page, "Visitor")).toBeVisible();
  await inspect(page, "design-models-phone");
  await page.getByRole("link", { name: "Visitor" }).click();
  await expect(page.getByText(t.editor.needsDesk)).toBeVisible();
});
