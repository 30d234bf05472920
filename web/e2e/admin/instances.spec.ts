import { execFileSync } from "node:child_process";
import { expect, inspect } from "../fixtures";
import { button, choose, confirm, download, row, test } from "./helpers";

test("a manager retries an incident with a changed variable @everywhere", async ({ page, visit, t, say }) => {
  await visit("fiona", "/admin/instances/incidents");
  await expect(row(page, "did not answer")).toContainText("Place the order");
  await inspect(page, "admin-incidents");
  await row(page, "did not answer").getByRole("link").click();
  await expect(page.locator(".djs-shape.failed")).toHaveCount(1);
  await inspect(page, "admin-instance");

  await button(page, t.retry).click();
  await button(page, t.variables.change).click();
  await choose(page, t.variables.name, "price");
  const value = page.getByRole("textbox", { name: t.variables.value, exact: true });
  await value.fill("a lot");
  await expect(page.getByText(t.variables.invalid.number)).toBeVisible();
  await value.fill("1000.10");
  await expect(page.getByText(t.variables.invalid.number)).toBeHidden(); // its going moves the buttons
  await page.route("**/retry", (route) => route.abort(), { times: 1 });
  await button(page.getByRole("dialog"), t.retry).click();
  await expect(page.getByRole("dialog")).toContainText(say("The server did not answer", "网络"));
  await expect(value).toHaveValue("1000.10");
  await inspect(page, "admin-retry");
  await confirm(page, t.retry);

  await expect(page.locator(".tag").first()).toHaveText(say("Approved", "已通过"));
  await expect(page.locator(".djs-shape.done", { hasText: "Finance" })).toBeVisible();
  await expect(row(page, "Manager")).toContainText("David Wang");
  await page.getByRole("tab", { name: t.instances.panels.variables }).press("Enter");
  await expect(row(page, "price")).toContainText("1000.10");
  await page.getByRole("tab", { name: t.instances.panels.audit }).press("Enter");
  await expect(row(page, t.terms.action.retry)).toContainText("Fiona Fang");
  await page.locator(".admin-panels").scrollIntoViewIfNeeded();
  await inspect(page, "admin-audit");
});

test("filters live in the address, and the export has what they select", async ({
  page,
  visit,
  server,
  t,
  isMobile,
}) => {
  const variables = `{"item":"=1+1 <b>desk</b>","kind":"supplies","quantity":1,"price":1000.10,"supplier":"Acme"}`;
  await server.api(
    "POST",
    "/instances",
    `{"process":"purchase","by":"ann","businessKey":"1790000000000000001","variables":${variables}}`,
  );
  await visit("mia", "/admin/instances");
  await expect(row(page, "=1+1 <b>desk</b>")).toContainText("Ann Lee");
  await inspect(page, "admin-instances");
  await choose(page, t.process, "Purchase");
  await button(page, t.instances.moreFilters).click();
  if (!isMobile) {
    await page.getByLabel(t.instances.from).pressSequentially("01012020");
    await expect(page).toHaveURL(/from=2020-01-01/);
  }
  await choose(page, t.instances.field, "Kind");
  await choose(page, t.instances.equals, "Supplies");
  await expect(page).toHaveURL(/value=supplies/);
  await page.reload();
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await inspect(page, "admin-filters");

  const file = await download(page, button(page, t.instances.export));
  const sheet = execFileSync("unzip", ["-p", file, "xl/worksheets/sheet1.xml"], { encoding: "utf8" });
  expect(sheet.match(/<row /g)).toHaveLength(2);
  expect(sheet).toContain("<t>1790000000000000001</t>");
  expect(sheet).toContain("<t>=1+1 &lt;b&gt;desk&lt;/b&gt;</t>");
  expect(sheet).not.toContain("<f>");
});

const steps = (by: string) => `process: 用印\nname: Seal\nsteps:\n  - approve: 盖章\n    name: Stamp\n    by: ${by}\n`;
const yaml = (text: string) => ({ name: "seal.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });

test("a process is uploaded, and its instance steered by keyboard", async ({ page, visit, server, t, say }) => {
  await visit("mia", "/admin/processes");
  await button(page, t.processes.upload).click();
  await page.locator("input[type=file]").setInputFiles(yaml(steps("{nobody: 1}")));
  await expect(page.getByText(say("Line 6", "第 6 行")).first()).toBeVisible();
  await expect(button(page, t.processes.publish)).toBeDisabled();
  await inspect(page, "admin-upload");
  await page.locator("input[type=file]").setInputFiles(yaml(steps("{user: bob}")));
  await confirm(page, t.processes.publish);

  const { id } = await server.api<{ id: string }>("POST", "/instances", { process: "用印", by: "ann" });
  await button(row(page, "Seal"), t.disable).click();
  await confirm(page, t.disable);
  await expect(row(page, "Seal")).toContainText(t.disabled);
  await inspect(page, "admin-processes");

  await page.goto(`/admin/instances/${id}?tab=executions`);
  await expect(page.locator(".djs-shape.active")).toContainText("Stamp");
  await expect(page.locator(".admin-executions")).toContainText("Stamp");
  await inspect(page, "admin-executions");
  await button(page, t.steer.suspend).press("Enter");
  await page.getByRole("textbox", { name: t.reason }).fill("The seal is away");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await button(page, t.steer.resume).press("Enter");
  await server.api("POST", `/instances/${id}/terminate`);
  await button(page.getByRole("dialog"), t.steer.resume).press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(say("no longer be done", "已无法执行"));
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("insight charts a process for its manager, and for nobody else", async ({ page, visit, t }) => {
  await visit("fiona", "/admin/insight?process=expense");
  await expect(page.locator(".djs-shape.filled").first()).toBeVisible();
  await expect(row(page, "Payment")).toContainText(/\d/);
  await inspect(page, "admin-insight");
  await page.getByRole("heading", { name: t.insight.steps }).scrollIntoViewIfNeeded();
  await page.getByText(t.insight.visits).click();
  await expect(page.locator(".diagram-badge").first()).toHaveText(/^\d+$/);
  await visit("ann", "/admin/insight?process=expense");
  await expect(page.getByText(t.notForYou)).toBeVisible();
});

test("the ways to end an instance are explained before one is chosen", async ({ page, visit, server, t }) => {
  await server.api("POST", "/deployments?name=ending.yaml", "process: ending\nsteps: [{approve: a, by: [bob]}]");
  const { id } = await server.api<{ id: string }>("POST", "/instances", { process: "ending", by: "ann" });
  await visit("mia", `/admin/instances/${id}`);
  await button(page, t.steer.end).click();
  await page.getByRole("menuitem", { name: t.steer.notes.abandon }).click();
  await page.getByRole("textbox", { name: t.reason }).fill("Made by mistake");
  await confirm(page, t.steer.abandon);
  expect(await server.api("GET", `/instances/${id}`)).toMatchObject({ outcome: "abandoned" });
});
