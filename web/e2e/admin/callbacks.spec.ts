import { expect, inspect } from "../fixtures";
import { button, choose, confirm, row, test } from "./helpers";

test("failed callbacks are retried and ignored, singly and in bulk @everywhere", async ({ page, visit, server, t }) => {
  const count = async (state: string) =>
    (await server.api<{ items: unknown[] }>("GET", `/events?subscriber=ledger&state=${state}`)).items.length;
  const [failed, succeeded] = [await count("failed"), await count("succeeded")];
  const failures = page.getByText("The accounting period is closed");
  await visit("mia", "/admin/callbacks");
  await expect(failures.first()).toBeVisible();
  await inspect(page, "admin-callbacks");
  await button(page, t.events.show).click();
  await expect(page).toHaveURL(/state=failed/);
  await expect(page.locator(".admin-events > li")).toHaveCount(failed);

  await button(page, t.retry).first().click();
  await confirm(page, t.retry);
  await expect(failures).toHaveCount(failed - 1);
  await button(page, t.ignore).first().click();
  await page.getByRole("textbox", { name: t.reason }).fill("<i>Posted by hand</i>");
  await confirm(page, t.ignore);
  await expect(failures).toHaveCount(failed - 2);
  await page.getByRole("checkbox", { name: t.events.selectAll }).check();
  await button(page, t.events.retrySelected).click();
  await confirm(page, t.retry);
  await expect.poll(() => count("succeeded")).toBe(succeeded + failed - 1);

  await choose(page, t.status, t.events.states.ignored);
  await page.locator(".admin-deliveries > li", { hasText: t.events.states.ignored }).getByRole("button").click();
  await expect(page.getByRole("dialog")).toContainText("<i>Posted by hand</i>");
  await expect(page.getByRole("textbox", { name: t.events.payload })).toHaveValue(/assent\.instance\.ended/);
  await inspect(page, "admin-delivery");
});

test("the secrets of a subscriber and of a key are shown once", async ({ page, server, t, say }) => {
  const account = { user: "root", password: "a long enough password", newPassword: "a password of her own" };
  await server.api("PUT", "/users/root", { name: "Root", rights: ["administrator"] });
  await server.api("PUT", "/users/root/password", { password: account.password });
  await expect(await page.request.post("/api/v1/sign-in", { data: account })).toBeOK();
  await page.goto("/admin/callbacks/subscribers");
  const save = say("Save", "保存");

  await button(page, t.subscribers.add).click();
  const name = page.getByRole("textbox", { name: t.name });
  await name.fill("ledger");
  await page.getByRole("textbox", { name: t.subscribers.address }).fill(`${server.url}/hook?key=hidden`);
  await page.getByRole("combobox", { name: t.subscribers.prefixes }).fill("unused,");
  await name.press("Enter");
  await expect(page.getByText(t.nameTaken)).toBeVisible();
  await inspect(page, "admin-subscriber");
  await name.fill("erp");
  await button(page, save).click();
  await expect(page.getByText(/^whsec_/)).toBeVisible();
  await inspect(page, "admin-secrets");
  await confirm(page, t.secretKept);
  await button(row(page, "erp"), t.edit).click();
  await page.getByRole("spinbutton", { name: t.subscribers.attempts }).fill("5");
  await confirm(page, save);
  expect(await server.api("GET", "/subscribers/erp")).toMatchObject({ attempts: 5, prefixes: ["unused"] });
  await expect(page.locator("main")).not.toContainText(/whsec_|hidden/);
  await inspect(page, "admin-subscribers");

  await page.goto("/admin/organisation/keys");
  await button(page, t.keys.add).click();
  await name.fill("erp");
  await name.press("Enter");
  const headers = { Authorization: `Bearer ${await page.getByRole("dialog").locator("code").innerText()}` };
  const status = async () => (await fetch(`${server.url}/api/v1/keys`, { headers })).status;
  expect(await status()).toBe(200);
  await confirm(page, t.secretKept);
  await inspect(page, "admin-keys");
  await button(row(page, "erp"), t.keys.revoke).click();
  await confirm(page, t.keys.revoke);
  expect(await status()).toBe(401);
});
