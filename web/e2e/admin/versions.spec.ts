import type { Page } from "@playwright/test";
import { expect, inspect, type Server } from "../fixtures";
import { button, row, test } from "./helpers";

/** Publishes a process with a key of its own, and starts requests that wait at its second step, with people whom no other test has. */
async function prepare(server: Server, process: string, count: number) {
  const publish = (label: string, ...steps: object[]) => {
    const form = [{ field: label.toLowerCase(), label, type: "number" }];
    return server.api("POST", `/deployments?name=${process}.json`, { process, name: "Travel", form, steps });
  };
  const lead = { approve: "lead", name: "Team lead", by: ["lena"] };
  await publish("Cost", lead, { approve: "money", name: "Finance", by: ["finn"] });
  const ids: string[] = [];
  for (let n = 1; n <= count; n++) {
    const start = { process, by: "tess", title: `Trip ${n} of ${process}`, variables: { cost: n } };
    const { id, tasks } = await server.api<{ id: string; tasks: { id: string }[] }>("POST", "/instances", start);
    if (n > 1) await server.api("POST", `/tasks/${tasks[0]?.id}/approve`, { by: "lena" });
    ids.push(id);
  }
  await publish(
    "Price",
    lead,
    { approve: "budget", name: "Budget check", by: ["finn"], timeout: [{ after: "P2D", do: "remind" }] },
    { approve: "hr", name: "People team", by: ["hugo"] },
  );
  return ids;
}

/** The cross in the dialog's corner has the same name. */
async function close(page: Page, name: string) {
  await button(page.locator(".sheet-footer"), name).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("an administrator moves all of a version, after mapping a step and a field", async ({
  page,
  visit,
  server,
  t,
  say,
}) => {
  const ids = await prepare(server, "travel", 55);
  await visit("mia", "/admin/processes?process=travel");
  const live = (version: string) => row(page, version).locator(`[data-title="${t.processes.live}"]`);
  await expect(live("v1")).toHaveText(say("55 requests", "55 个"));
  await expect(live("v2")).toHaveText(say("0 requests", "0 个"));
  await button(row(page, "v1"), t.move.instances).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(say("54 cannot be moved", "54 个无法迁移"));
  await expect(dialog).toContainText(say("It is at “Finance”", "当前停在“Finance”"));
  await inspect(page, "admin-move-refused");

  await dialog.getByRole("combobox", { name: "Finance" }).selectOption({ label: "Budget check" });
  await expect(dialog).toContainText(say("54 can be moved", "54 个可以迁移"));
  await dialog.getByRole("combobox", { name: "Cost" }).selectOption({ label: "Price" });
  await expect(dialog).toContainText(say("“Cost” goes on as “Price”", "“Cost”改为“Price”继续"));
  await dialog.getByRole("textbox", { name: t.reason }).fill("New policy");
  await inspect(page, "admin-move-mapped");
  const listed = () => server.api<{ items: { definition: string }[] }>("GET", "/instances?process=travel&limit=100");
  expect((await listed()).items.filter(({ definition }) => definition.startsWith("travel:1:"))).toHaveLength(55);

  await button(dialog, say("Move 55 instances", "迁移 55 个实例")).click();
  await expect(dialog.getByRole("status")).toHaveText(say("55 of 55", "55 / 55"));
  await inspect(page, "admin-move-done");
  await close(page, t.move.close);
  await expect(live("v2")).toHaveText(say("55 requests", "55 个"));
  expect((await listed()).items.filter(({ definition }) => definition.startsWith("travel:2:"))).toHaveLength(55);

  expect(await server.api("GET", `/instances/${ids[1]}`)).toMatchObject({ variables: { price: 2 } });
  await page.goto(`/requests/${ids[1]}`);
  await expect(page.getByText(say("moved it to version 2", "迁移到第 2 版"))).toBeVisible();
  await expect(page.getByText("New policy")).toBeVisible();
  await expect(page.getByText("People team")).toBeVisible();
  await inspect(page, "request-moved");
});

test("chosen instances are moved, and the others stay", async ({ page, visit, server, t, say }) => {
  const ids = await prepare(server, "outing", 3);
  await visit("mia", "/admin/instances?process=outing");
  await row(page, "Trip 1 of outing").getByRole("checkbox").check();
  await row(page, "Trip 2 of outing").getByRole("checkbox").check();
  await inspect(page, "admin-move-chosen");
  await button(page, t.move.action).click();
  await button(page.getByRole("dialog"), say("Move 1 instance", "迁移 1 个实例")).click();
  await expect(page.getByRole("dialog")).toContainText(say("1 moved", "已迁移 1 个"));
  await close(page, t.move.close);
  await expect(row(page, "Trip 1 of outing")).toContainText("v2");
  await expect(row(page, "Trip 2 of outing")).toContainText("v1");

  await page.goto(`/admin/instances/${ids[0]}?tab=audit`);
  await expect(row(page, t.terms.action.move)).toContainText("Mia");
  await expect(button(page, t.move.action)).toBeVisible();
});
