import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, inspect, startServer } from "../fixtures";
import { button, choose, confirm, download, row, test } from "./helpers";

const csv = (buffer: Buffer) => ({ name: "people.csv", mimeType: "text/csv", buffer });

test("an organisation is imported from a spreadsheet, after a preview @everywhere", async ({
  page,
  visit,
  server,
  t,
  say,
}) => {
  await visit("mia", "/admin/organisation/import");
  const input = page.locator("input[type=file]");
  await input.setInputFiles(csv(Buffer.from("user id,name\n1.79E+18,Rounded\n")));
  await expect(page.getByText(t.import.faulty)).toBeVisible();
  await expect(page.getByText(say("has rounded this to 1.79E+18", "改成 1.79E+18"))).toBeVisible();

  const inGB18030 = Buffer.from("d5c5c8fd", "hex"); // 张三
  await input.setInputFiles(csv(Buffer.concat([Buffer.from("user id,name\nsan,"), inGB18030])));
  await expect(page.getByText(t.import.wrongEncoding)).toBeVisible();
  await page.getByRole("combobox", { name: t.import.encoding }).click();
  await page.getByTitle("GB18030 (GBK)").click();
  await expect(page.getByText("张三")).toBeVisible();

  await input.setInputFiles(csv(readFileSync(await download(page, button(page, t.import.template)))));
  await expect(row(page, "omar")).toContainText(t.import.added);

  await input.setInputFiles(fileURLToPath(new URL("staff.xlsx", import.meta.url)));
  await expect(row(page, "1790000000000000001")).toContainText(t.import.added);
  await expect(server.api("GET", "/users/007")).rejects.toThrow("not-found");
  await inspect(page, "admin-import");
  await button(page, t.import.apply).click();
  await confirm(page, t.import.apply);
  await page.getByRole("link", { name: t.import.seePeople }).click();
  await expect(row(page, "1790000000000000001")).toContainText("<b>周舟</b>");
  await expect(row(page, "1790000000000000001")).toContainText("Jane Bond");
  await expect(page.getByRole("heading", { name: say("Everyone", "全部成员") })).toBeVisible();
  await inspect(page, "admin-people");
});

test("a person is added and edited, and a leaver's tasks are handed over", async ({ page, visit, server, t, say }) => {
  const save = say("Save", "保存");
  await visit("mia", "/admin/organisation?department=sales");
  await button(page, t.people.add).click();
  await page.getByRole("dialog").getByRole("textbox", { name: t.people.name }).fill("Nina Ning");
  const id = page.getByRole("textbox", { name: t.people.id });
  await id.fill("bob");
  await id.press("Enter");
  await expect(page.getByText(t.idTaken)).toBeVisible();
  await inspect(page, "admin-person");
  await id.fill("nina");
  await confirm(page, save);
  await button(row(page, "Nina Ning"), t.edit).click();
  await server.api("PATCH", "/users/nina", { email: "nina@example.com" });
  await page.getByRole("checkbox", { name: t.people.designer }).check();
  await confirm(page, save);
  expect(await server.api("GET", "/users/nina")).toMatchObject({
    departments: ["sales"],
    rights: ["designer"],
    email: "nina@example.com",
  });

  await button(page, t.moreFor.replace("{{name}}", "销售部 Sales")).click();
  await page.getByRole("menuitem", { name: t.departments.remove }).click();
  await button(page.getByRole("dialog"), say("Remove", "移除")).click();
  await expect(page.getByText(t.departments.notEmpty)).toBeVisible();
  await page.keyboard.press("Escape");

  await server.api("POST", "/instances", { process: "leave", by: "ann", variables: { days: 1, manager: "nina" } });
  await button(page, t.moreFor.replace("{{name}}", "Nina Ning")).click();
  await page.getByRole("menuitem", { name: t.people.actions.handOver }).click();
  await page.getByLabel(t.tasks.to, { exact: true }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /Leo Luo/ })
    .click();
  await button(page.getByRole("dialog"), t.people.actions.handOver).click();
  await expect(page.getByText(t.people.handed.replace("{{count}}", "1"))).toBeVisible();
  expect(await server.api("GET", "/users/nina/todo")).toMatchObject({ items: [] });

  await page.goto("/admin/organisation/labels");
  await expect(page.getByText("出纳 Cashier")).toBeVisible();
  await inspect(page, "admin-labels");
  await page.goto("/admin/organisation");
  await choose(page, t.labels.role, "Cashier");
  await expect(page.locator("tbody tr")).toHaveText([/Pat Pan/]);
});

test("holidays and make-up days are set on the month", async ({ page, visit, server, t, say }) => {
  await visit("mia", "/admin/organisation/calendars?month=2020-10");
  const day = (date: number) =>
    page.getByRole("button", { name: say(new RegExp(`^${date} Oct 2020`), new RegExp(`10月${date}日`)) });
  await day(1).click();
  await day(10).press("Space");
  await expect(day(10)).toHaveAccessibleName(new RegExp(t.calendars.kinds.makeUp));
  await inspect(page, "admin-calendar");
  await button(page, t.calendars.save.replace("{{count}}", "2")).click();
  await expect
    .poll(() => server.api("GET", "/calendars/office"))
    .toMatchObject({
      holidays: expect.arrayContaining(["2020-10-01"]),
      makeUpDays: expect.arrayContaining(["2020-10-10"]),
    });
});

test("people with no password get a first one, and can sign in with it", async ({ page, t }) => {
  const server = await startServer();
  try {
    const admin = { user: "ada", password: "a long enough password" };
    const newPassword = "a password of their own";
    await server.api("POST", "/directory/sync", {
      departments: [{ id: "hq", name: "Head office" }],
      users: [
        { id: "ada", rights: ["administrator"] },
        { id: "007", name: "周舟" },
        { id: "gone", disabled: true },
      ],
    });
    await server.api("PUT", "/users/ada/password", { password: admin.password });
    const signIn = (data: object) => page.request.post(`${server.url}/api/v1/sign-in`, { data });
    await expect(await signIn({ ...admin, newPassword })).toBeOK();
    await page.goto(`${server.url}/admin/organisation`);
    await expect(page.getByRole("alert").filter({ hasText: t.people.leaderless })).toContainText("Head office");
    await inspect(page, "admin-leaderless");

    await button(page, t.passwords.action).click();
    const file = readFileSync(await download(page, button(page, t.passwords.confirm)), "utf8");
    await expect(button(page, t.passwords.again)).toBeVisible();
    const rows = file
      .split("\r\n")
      .slice(1)
      .map((line) => line.split("\t"));
    expect(rows).toEqual([["周舟", "007", expect.stringMatching(/^\w{12}$/)]]);
    await expect(await signIn({ user: "007", password: rows[0]?.[2], newPassword })).toBeOK();
    await expect(await signIn({ ...admin, password: newPassword })).toBeOK();
  } finally {
    await server.stop();
  }
});
