import { button, confirm } from "../admin/helpers";
import { adminKey, expect, inspect } from "../fixtures";
import { test } from "./drawing";
import { createModel, worded } from "./editing";

test("a new node type is used, and a worker gets its settings @everywhere", async ({
  page,
  visit,
  request,
  words,
  draw,
  t,
  act,
  say,
}) => {
  const { types, design, diagram } = words;
  const name = say("Send a text", "发短信");
  const box = (label: string) => page.getByLabel(label, { exact: true });
  await visit("mia", "/design/models");
  await page.getByRole("link", { name: types.title }).click();
  await button(page, types.add).click();
  await box(types.name).fill("Send a text");
  const translate = (text: string) => box(worded(types.translations.cell, { text, language: types.translations.zh }));
  await translate("Send a text").fill("发短信");
  await box(types.category).fill("Messages");
  await button(page, types.icons.message).click();
  await act.press(t.save);
  await expect(page.getByRole("alert")).toHaveText(types.required);
  await box(types.topic).fill("send-sms");
  await draw.addField("text", "Wording");
  await page.getByText(words.steps.advanced, { exact: true }).click();
  await box(design.form.key).fill("wording");
  await box(design.form.key).blur();
  await translate("Wording").fill("短信内容");
  await page.reload();
  await expect(page.getByText(types.restored)).toBeVisible();
  await inspect(page, "node-type");
  await act.press(t.save);
  const card = page.getByRole("region", { name: "Messages" }).getByRole("listitem");
  await expect(card).toContainText(name);
  await inspect(page, "node-types");
  await button(page, types.add).click();
  await expect(box(types.name)).toHaveValue("");

  await page.getByRole("link", { name: design.models.title, exact: true }).click();
  await draw.begin("Parcel");
  await draw.tab("form");
  await draw.addField("text", "Locker");
  await draw.tab("flow");
  await draw.shape("start").click();
  await draw.add(name);
  const wording = box(say("Wording", "短信内容"));
  await wording.fill("Your parcel is in ");
  await button(draw.panel, types.insertField).click();
  await page.getByRole("menuitem", { name: "Locker" }).click();
  await expect(wording).toHaveValue("Your parcel is in [Locker]");
  await inspect(page, "diagram-node-type");
  await draw.add(diagram.pieces.end);
  await draw.publishAndStart();
  await page.getByLabel("Locker").fill("B12");
  await act.press(t.start.submit);
  await expect(act.heading).toContainText(t.status.running);

  const work = (path: string, body = {}) =>
    request.post(`/external-job-api/acquire/jobs${path}`, {
      headers: { Authorization: `Bearer ${adminKey}` },
      data: { workerId: "sms-1", ...body },
    });
  const [job] = await (await work("", { topic: "send-sms" })).json();
  expect(job.fields).toEqual({ wording: "Your parcel is in B12" });
  await expect(await work(`/${job.id}/complete`)).toBeOK();
  await expect(act.heading).toContainText(t.status.completed);

  await page.getByRole("link", { name: types.title }).click();
  await card.getByRole("button").click();
  await page.getByRole("menuitem", { name: t.remove }).click();
  await confirm(page, t.remove);
  await expect(card).toHaveCount(0);
});

test("two editors of a type do not overwrite each other unawares", async ({ page, visit, server, words, t, act }) => {
  const { types } = words;
  const put = (name: string, revision?: number) =>
    server.api("PUT", "/node-types/stamp", { name, revision, runs: { topic: "stamp" } });
  const name = page.getByLabel(types.name, { exact: true });
  await put("Stamp");
  await visit("mia", "/design/types/edit/stamp");
  await name.fill("Mine");
  await put("Theirs", 1);
  await act.press(t.save);
  await button(page, types.conflict.theirs).click();
  await expect(name).toHaveValue("Theirs");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await name.fill("Mine again");
  await put("Theirs again", 2);
  await act.press(t.save);
  await button(page, types.conflict.mine).click();

  await page.getByRole("link", { name: "Mine again" }).click();
  await name.fill("Rescued");
  await server.api("DELETE", "/node-types/stamp");
  await act.press(t.save);
  await button(page, types.conflict.addAgain).click();
  await expect(page.getByRole("link", { name: "Rescued" })).toBeVisible();
});

test("a setting is shown on its condition, or when that cannot be known yet", async ({ visit, server, draw }) => {
  const type = `{key: post, name: Post, runs: {topic: post}, formConfig: [
    {field: country, type: text, label: Country},
    {field: customs, type: text, label: Customs, shownWhen: "country == 'UK'"}]}`;
  const id = await createModel(
    server,
    `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:assent="https://assent-bpm.github.io/bpmn">
    <process id="posting" name="Posting">
      <extensionElements><assent:settings>nodeTypes: [${type.replaceAll("\n", "")}]</assent:settings></extensionElements>
      <startEvent id="start"/>
    </process></definitions>`,
  );
  await visit("mia", `/design/models/${id}/flow`);
  await draw.shape("start").click();
  await draw.add("Post");
  const [country, customs] = [draw.panel.getByLabel("Country"), draw.panel.getByLabel("Customs")];
  await country.fill("UK");
  await expect(customs).toBeVisible();
  await country.fill("China");
  await expect(customs).toBeHidden();
  await country.fill("#{destination}");
  await expect(customs).toBeVisible();
});
