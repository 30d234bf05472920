import { test } from "./everyone";
import { expect, inspect } from "./fixtures";

const markup = `<img src=x onerror="alert(1)"><b>{{user}}`;
const picture = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

test("a newcomer asks for leave and approves it @everywhere", async ({ page, t, say, act }) => {
  await page.goto("/");
  const ann = page.getByRole("button", { name: "Ann Lee" });
  await expect(ann).toContainText(t.demo.first);
  await inspect(page, "demo");
  await ann.click();
  const leave = page.getByRole("link", { name: "请假 Leave request" });
  await expect(leave).toBeVisible();
  await inspect(page, "catalogue");
  await leave.click();

  await act.press(t.start.submit);
  await expect(page.getByRole("group", { name: "Dates" })).toContainText(t.form.fault.required);
  await page.getByLabel(t.form.from, { exact: true }).fill("2030-03-04");
  await page.getByLabel(t.form.to, { exact: true }).fill("2030-03-08");
  await expect(page.getByText(say("4 Mar 2030", "2030年3月4日"))).toBeVisible();
  const route = page.getByRole("region", { name: t.route.title });
  await expect(page.getByLabel("Working days")).toHaveText("5");
  await expect(route).not.toContainText(t.timeline.copy);
  await page.getByLabel(t.form.to, { exact: true }).fill("2030-03-05");
  await expect(route).toContainText(t.timeline.copy);
  await inspect(page, "form");
  await act.press(t.start.submit);

  await act.become("Bob Chen");
  await act.decide("approve");
  await expect(act.heading).toContainText(t.status.approved);
  await page.getByText(t.request.diagram, { exact: true }).click();
  await expect(page.locator(".djs-shape.done[data-element-id=manager]")).toBeVisible();
  await expect(page.locator(".bjs-powered-by")).toBeVisible();
  await page.locator(".diagram").scrollIntoViewIfNeeded();
  await inspect(page, "diagram");
});

test("numbers, markup and files survive a draft, a lost answer and a submission", async ({
  page,
  t,
  act,
  visit,
  trial,
  server,
}) => {
  await trial({ subject: "Another" });
  await visit("sam", "/start/trial");
  await page.getByLabel("Subject").fill(markup);
  await page.getByLabel("Serial").fill("9223372036854775807");
  await page.getByLabel("Amount").fill("1000.10");
  await page.locator("input[type=file]").setInputFiles([
    { name: "receipt.png", mimeType: "image/png", buffer: picture },
    { name: "<i>page.html", mimeType: "text/html", buffer: Buffer.from("<script>alert(1)</script>") },
  ]);

  await page.route(
    "**/draft",
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await act.press(t.start.saveDraft);
  await expect(page.getByRole("main")).toContainText(t.error.network);
  await expect(page.getByLabel("Subject")).toHaveValue(markup);
  await act.press(t.start.saveDraft);

  await page.getByRole("link", { name: markup }).click();
  await act.open("edit");
  await expect(page.getByLabel("Serial")).toHaveValue("9223372036854775807");
  await expect(page.getByLabel("Amount")).toHaveValue("1000.10");
  await act.press(t.start.submit);
  await expect(act.heading).toContainText(t.status.running);
  await expect(act.heading).toContainText(markup);
  await expect(act.details).toContainText(/9223372036854775807.*1,000\.10/);
  expect((await server.api<{ items: [] }>("GET", "/instances?process=trial&starter=sam")).items).toHaveLength(1);

  await act.decide("comment", markup);
  await expect(act.timeline).toContainText(markup);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "<i>page.html" }).click();
  expect((await download).suggestedFilename()).toContain("page.html");
  await page.getByRole("button", { name: "receipt.png" }).click();
  await expect(page.getByRole("img", { name: "receipt.png" })).toHaveJSProperty("naturalWidth", 1);
  await page.keyboard.press("Escape");

  await act.open("again");
  await expect(page.getByLabel("Amount")).toHaveValue("1000.10");
  const sent = page.waitForRequest("**/api/v1/instances");
  await act.press(t.start.submit);
  expect((await sent).postData()).toContain(`"serial":9223372036854775807,"amount":1000.10`);
});

test("a request is returned, edited, resubmitted and withdrawn", async ({ page, t, act, visit, trial, isMobile }) => {
  const { id, path } = await trial({ subject: "Returned" });
  await trial({ subject: "Waiting behind it" });
  await visit("bob", path);
  await act.decide("return", "Too little");
  await expect(act.bar.getByRole("button", { name: t.request.next })).toHaveCount(isMobile ? 1 : 0);
  const notices = async () => (await (await page.request.get(`/api/v1/me/notices?instance=${id}`)).json()).items;
  await expect.poll(notices).toMatchObject([{ kind: "task", read: expect.any(String) }]);
  await page.goto("/inbox/done?q=Returned");
  await expect(page.locator(".row-decision")).toContainText(t.taskState.returned);
  await page.goto(path);
  await act.become("Ann Lee");
  await expect(page.getByRole("alert").filter({ hasText: t.request.withYou })).toContainText("Too little");
  await expect(act.heading).toContainText(t.status.withApplicant);
  await expect(act.timeline).toContainText("Too little");
  await page.goto("/inbox/started?q=Returned&state=running");
  await expect(page.getByText(t.noMatch)).toBeVisible();
  await page.goto("/inbox/started?q=Returned&state=withApplicant");
  await expect(page.locator(".inbox-row")).toContainText(t.status.withApplicant);
  await page.goto(path);
  await act.open("edit");
  await page.getByLabel("Amount").fill("2000");
  await expect(page.getByRole("alert").filter({ hasText: t.request.withYou })).toContainText("Too little");
  await expect(page.getByRole("region", { name: t.route.title })).toContainText("Felix Feng");
  await act.press(t.start.resubmit);
  await expect(act.details).toContainText("2,000.00");
  await expect(act.timeline).toContainText(t.timeline.resubmitted);
  await expect(act.bar.getByRole("button", { name: t.action.approve })).toHaveCount(0);
  await act.decide("withdraw");
  await expect(act.timeline).toContainText(t.timeline.record.withdraw);
  await act.decide("cancel");
  await expect(act.heading).toContainText(t.status.cancelled);
  await inspect(page, "returned");
});

test("a request is transferred and countersigned with an added signer, and its copy is read", async ({
  page,
  t,
  act,
  visit,
  trial,
  server,
}) => {
  const { path, id } = await trial({ subject: "Countersigned", amount: 5000 });
  await visit("bob", path);
  const transfer = await act.open("transfer");
  await transfer.getByRole("button", { name: t.picker.user, exact: true }).click();
  const people = page.getByRole("dialog", { name: t.picker.user }).locator(".picker-list .cell");
  await people.first().click(); // the company
  await people.filter({ hasText: /^销售部 Sales$/ }).click();
  await expect(people.filter({ hasText: "Ann Lee" })).toBeVisible();
  await expect(people.filter({ hasNotText: "销售部 Sales" })).toHaveCount(0);
  await people.filter({ hasText: "Ann Lee" }).click();
  await transfer.confirm();
  await expect(transfer).toContainText(t.error.code.isApplicant.replace("{{user}}", "李安 Ann Lee"));
  await act.pick(transfer, "David Wang");
  await transfer.confirm();
  await act.become("David Wang");
  await act.decide("approve");

  await visit("felix", path);
  const adding = await act.open("addSigner");
  await act.pick(adding, "Pat Pan", true);
  await adding.getByText(t.sheet.alongside).click();
  await inspect(page, "add-signer");
  await adding.confirm();
  await expect(act.timeline).toContainText(t.timeline.position.alongside);
  await act.decide("approve", "Checked");
  await expect(act.timeline).toContainText(t.timeline.votes.replace("{{approved}}", "1").replace("{{need}}", "3"));
  await act.timeline.getByText("Checked").scrollIntoViewIfNeeded();
  await inspect(page, "countersign");
  for (const { id: task, assignee } of (
    await server.api<{ items: { id: string; assignee: string }[] }>("GET", `/tasks?instance=${id}`)
  ).items) {
    await server.api("POST", `/tasks/${task}/approve`, { by: assignee });
  }

  await visit("leo", "/inbox/copied");
  const row = page.getByRole("link", { name: "Countersigned" });
  await expect(row.getByRole("img", { name: t.inbox.unread })).toBeVisible();
  await row.click();
  await expect(act.heading).toContainText(t.status.approved);
  await expect(act.timeline.getByText(t.timeline.read, { exact: true })).toBeVisible();
});

test("a stale page and a second decision get a clear message", async ({ page, t, act, visit, trial, server }) => {
  const { path, id, task } = await trial({ subject: "Stale" });
  await visit("bob", path);
  const sheet = await act.open("approve");
  await sheet.getByRole("textbox").fill("Fine by me");
  await server.api("PATCH", `/instances/${id}/variables`, { variables: { amount: 999 } });
  await sheet.confirm();
  await expect(sheet).toContainText(t.error.code.staleVersion);
  await sheet.getByRole("button", { name: t.cancel }).click();
  await expect(act.details).toContainText("999.00");
  await act.press(t.request.acknowledge);

  await act.open("approve");
  await expect(sheet.getByRole("textbox")).toHaveValue("Fine by me");
  await server.api("POST", `/tasks/${task}/reject`, { by: "bob" });
  await sheet.confirm();
  await expect(sheet).toContainText(t.error.code.taskClosed);
  await expect(page.locator(".request-title")).toContainText(t.status.rejected);
});

test("a step asks for a comment and a signature", async ({ page, t, act, visit, trial, server, isMobile }) => {
  const { task } = await trial({ subject: "Signed", signed: true });
  await server.api("POST", `/tasks/${task}/approve`, { by: "bob" });
  await visit("grace", "/inbox/todo");
  await page.getByRole("link", { name: "Signed" }).click();
  const sheet = await act.open("approve");
  await sheet.confirm();
  await expect(sheet.getByRole("alert")).toHaveText([t.error.code.needsComment, t.error.code.needsSignature]);
  await sheet.getByRole("textbox").fill("Agreed");
  if (isMobile) {
    await page.evaluate(() => history.back());
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await act.open("approve");
    await expect(sheet.getByRole("textbox")).toHaveValue("Agreed");
  }
  const pad = sheet.getByRole("img", { name: t.sheet.signHere });
  await pad.dragTo(pad, { sourcePosition: { x: 20, y: 20 }, targetPosition: { x: 200, y: 80 } });
  await expect(sheet.getByRole("alert")).toHaveCount(0);
  await inspect(page, "signature");
  await sheet.confirm();
  await expect(act.timeline.getByRole("img", { name: t.timeline.signature })).toHaveJSProperty("naturalWidth", 800);
});

test("advice is asked for and given, and an approval is taken back", async ({ page, t, act, visit, trial }) => {
  const { path } = await trial({ subject: "Advised", amount: 2000 });
  await visit("bob", path);
  const asking = await act.open("delegate");
  await act.pick(asking, "Felix Feng");
  await asking.confirm();
  await act.become("Felix Feng");
  await expect(page.getByText(t.request.advising)).toBeVisible();
  await act.decide("reject", "Too dear");
  await act.become("Bob Chen");
  await expect(act.timeline).toContainText("Too dear");
  await expect(page.getByText(t.request.advising)).toBeHidden();

  const holders = act.heading.locator(".request-holders");
  await act.decide("approve");
  await expect(holders).toContainText("Felix Feng");
  await act.decide("takeBack");
  await expect(holders).toContainText("Bob Chen");
  await expect(holders).not.toContainText("Felix Feng");
});

test("a half-filled form outlasts a visit to another page", async ({ page, visit, trial }) => {
  await trial({ subject: "Another" });
  await visit("sam", "/start");
  await page.getByRole("link", { name: "Trial" }).click();
  await page.getByLabel("Subject").fill("Half done");
  await page.goBack();
  await page.getByRole("link", { name: "Trial" }).click();
  await expect(page.getByLabel("Subject")).toHaveValue("Half done");
});

test("paper has the request's id, its timeline with whole dates, and no buttons", async ({
  page,
  t,
  act,
  visit,
  trial,
}) => {
  const { id, path } = await trial({ subject: "Printed" });
  await visit("bob", path);
  await page.getByText(t.request.diagram, { exact: true }).click();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await expect(act.heading.getByText(id)).toBeVisible();
  await expect(act.bar).toBeHidden();
  const time = act.timeline.locator("time").first();
  await expect(time).toHaveCSS("font-size", "0px");
  expect(await time.evaluate((element) => getComputedStyle(element, "::after").content)).toMatch(/20\d\d/);
});
