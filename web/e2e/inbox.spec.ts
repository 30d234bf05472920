import { test } from "./everyone";
import { expect, inspect, startServer } from "./fixtures";

test("the inbox is light, and shows new tasks without a reload", async ({ page, t, act, visit, trial, isMobile }) => {
  await visit("bob", "/inbox/todo");
  await expect(isMobile ? page.locator(".inbox-row").first() : act.timeline).toBeVisible();
  const files = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).map(({ name, encodedBodySize }) => ({
      name,
      encodedBodySize,
    })),
  );
  const bytes = files.reduce((sum, file) => sum + file.encodedBodySize, 0);
  console.log(`The inbox loads ${bytes} bytes.`);
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThan(400_000);
  expect(files.filter(({ name }) => name.includes("DiagramViewer"))).toEqual([]);
  await inspect(page, "inbox");

  await trial({ subject: "Just arrived" });
  await expect(page.getByRole("link", { name: "Just arrived" })).toBeVisible();
  await page.getByRole("link", { name: t.nav.notices }).click();
  await expect(page.getByRole("link", { name: "Just arrived" })).toBeVisible();
  await inspect(page, "notices");
  await act.press(t.notices.readAll);
  await expect(page.getByRole("img", { name: t.inbox.unread })).toHaveCount(0);
});

test("tasks are found by a form field and approved together", async ({
  page,
  t,
  act,
  visit,
  trial,
  server,
  isMobile,
}) => {
  const approved = await trial({ subject: "Batch one", amount: 77 });
  const changed = await trial({ subject: "Batch two", amount: 77 });
  await trial({ subject: "Batch three", amount: 78 });
  await visit("bob", "/inbox/todo");
  await act.press(t.inbox.filter);
  await page.getByLabel(t.inbox.process).selectOption("trial");
  await page.getByLabel(t.inbox.field).selectOption("amount");
  await page.getByRole("searchbox", { name: "Amount" }).fill("77");
  await expect(page).toHaveURL(/value=77/);
  await page.reload();
  await expect(page.locator(".inbox-row")).toHaveText([/Batch two/, /Batch one/]);

  await act.press(t.batch.begin);
  if (isMobile) {
    await page.getByRole("link", { name: "Batch one" }).click();
    await expect(page.getByRole("checkbox", { name: "Batch one" })).toBeChecked();
  }
  await page.getByLabel(t.batch.all).check();
  await inspect(page, "batch");
  await act.press(t.batch.approve.replace("{{count}}", "2"));
  const confirm = page.getByRole("dialog").getByRole("button", { name: t.action.approve });
  await expect(confirm).toBeEnabled();
  await server.api("PATCH", `/instances/${changed.id}/variables`, { variables: { serial: 1 } });
  await confirm.click();
  await expect(page.getByRole("dialog")).toContainText(`Batch two${t.error.code.staleVersion}`);
  await expect(page.locator(".inbox-row")).toHaveText([/Batch two/]);
  const notices = await (await page.request.get(`/api/v1/me/notices?instance=${approved.id}`)).json();
  expect(notices.items).toMatchObject([{ kind: "task", read: expect.any(String) }]);
});

test("a link survives sign-in, and a task is decided by keyboard", async ({ page, t, act, trial }) => {
  const { task } = await trial({ subject: "Linked" });
  async function tabTo(name: string) {
    const target = page.getByRole("button", { name }).last();
    await expect(target).toBeVisible();
    for (let i = 0; i < 40 && !(await target.evaluate((element) => element === document.activeElement)); i++)
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
    await page.keyboard.press("Enter");
  }
  await page.goto(`/tasks/${task}`);
  await tabTo("Bob Chen");
  await expect(act.heading).toContainText("Linked");
  await tabTo(t.action.reject);
  await expect(page.getByRole("dialog")).toBeVisible();
  await tabTo(t.action.reject);
  await expect(act.heading).toContainText(t.status.rejected);
});

test("a stand-in is set, and the language is remembered", async ({ page, t, say, act, visit }) => {
  await visit("eric", "/me");
  await act.press(t.me.addStandIn);
  await act.pick(page.getByRole("dialog"), "Ivy Huang");
  await act.press(t.ok);
  await expect(page.getByText(t.me.standsForMe.replace("{{name}}", "黄薇 Ivy Huang"))).toBeVisible();
  await inspect(page, "me");
  await page.getByText(say("简体中文", "English")).click();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(say("我的", "Me"));
});

test("the first administrator sets up, signs in and keeps their typing when the session ends", async ({
  page,
  t,
  act,
}) => {
  const server = await startServer();
  try {
    await page.goto(`${server.url}/me`);
    await page.getByLabel(t.setup.code).fill(server.output.match(/"code":"(.+?)"/)?.[1] ?? "");
    await page.getByLabel(t.setup.name).fill("Root");
    await page.getByLabel(t.signIn.user).fill("root");
    const password = page.getByLabel(t.signIn.password, { exact: true });
    await password.fill("a long first password");
    await page.getByLabel(t.ownPassword.again).fill("a long frist password");
    await act.press(t.setup.submit);
    await expect(page.getByText(t.ownPassword.mistyped)).toBeVisible();
    await page.getByLabel(t.ownPassword.again).fill("a long first password");
    await inspect(page, "setup");
    await act.press(t.setup.submit);

    await page.getByRole("link", { name: t.nav.inbox }).click();
    await expect(page.getByRole("region", { name: t.firstSteps.title }).getByRole("link")).toHaveCount(3);
    await page.goBack();
    await act.press(t.me.password);
    await page.getByLabel(t.me.current).fill("a long first password");
    await page.getByLabel(t.me.next).fill("a long second password");
    await server.api("DELETE", "/users/root/sessions");
    await page.getByLabel(t.signIn.user).fill("root");
    await password.fill("not the password");
    await act.press(t.signIn.title);
    await expect(page.getByText(t.signIn.wrong)).toBeVisible();
    await inspect(page, "sign-in");
    await password.fill("a long first password");
    await act.press(t.signIn.title);

    await act.press(t.ok);
    await expect(page.getByText(t.me.passwordChanged)).toBeVisible();
    await act.press(t.me.signOut);
    await expect(page.getByLabel(t.signIn.user)).toBeVisible();
  } finally {
    await server.stop();
  }
});
