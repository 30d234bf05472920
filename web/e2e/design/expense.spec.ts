import { button } from "../admin/helpers";
import { expect, inspect } from "../fixtures";
import { test, worded } from "./stepping";

const english = {
  process: "Travel expenses",
  costs: "Costs",
  cost: "Cost",
  account: "Bank account",
  manager: "Line manager",
  large: "Over 5,000",
  committee: "Committee",
  audit: "Audit",
  payment: "Payment",
};

const chinese: typeof english = {
  process: "差旅报销",
  costs: "费用明细",
  cost: "费用",
  account: "收款账号",
  manager: "主管审批",
  large: "超过五千",
  committee: "委员会",
  audit: "抄送审计",
  payment: "出纳付款",
};

test("an expense process is built by clicking, and a request outlives its version @everywhere", async ({
  page,
  s,
  t,
  say,
  steps,
  act,
  visit,
}) => {
  test.slow(); // it is the whole story
  const names = say(english, chinese);
  const { frame } = s;
  const { drawer } = steps;
  const account = "6222 0000 1111";
  const route = page.getByRole("region", { name: t.route.title });

  async function publish(version: number) {
    await button(page, frame.publish.action).click();
    await button(page.getByRole("dialog"), frame.publish.action).click();
    await expect(page.getByRole("dialog")).toContainText(worded(frame.publish.done, { version }));
  }
  async function enterCosts(...costs: string[]) {
    for (const cost of costs) {
      await act.press(t.form.addRow);
      await page.getByLabel(names.cost, { exact: true }).last().fill(cost);
    }
  }
  async function claim() {
    await visit("ann", "/start");
    await page.getByRole("link", { name: names.process }).click();
    await enterCosts("4000", "1200.50");
    await page.getByLabel(names.account).fill(account);
    await act.press(t.start.submit);
    await expect(act.heading).toContainText(t.status.running);
    return new URL(page.url()).pathname;
  }

  await test.step("the form", async () => {
    await visit("mia", "/design/models");
    await button(page, frame.models.new).click();
    await page.getByRole("dialog").getByRole("textbox").fill(names.process);
    await button(page.getByRole("dialog"), frame.models.create).click();
    const label = page.getByRole("region", { name: frame.form.settings }).getByLabel(frame.form.label, { exact: true });
    await button(page, frame.form.types.table).click();
    await label.fill(names.costs);
    await button(page, frame.form.addColumn).click();
    await page.getByRole("menuitem", { name: frame.form.types.money }).click();
    await label.fill(names.cost);
    await button(page, worded(frame.form.addTotal, { name: names.cost })).click();
    await button(page, frame.form.types.text).click();
    await label.fill(names.account);
  });

  await test.step("a manager who is reminded, and does not see the account", async () => {
    await steps.part("flow");
    await steps.add(s.applicant.name, s.kind.approve, names.manager);
    await steps.tab("fields");
    await drawer
      .getByRole("radio", { name: worded(s.access.cell, { label: names.account, level: s.access.hidden }) })
      .check();
    await steps.tab("time");
    await button(drawer, s.timeout.add).click();
    await drawer.getByRole("spinbutton", { name: s.time.duration }).fill("4");
    await steps.select(s.time.unitLabel, s.time.unit.hour);
    const length = worded(s.time.length.hour_other, { count: 4 });
    await expect(steps.card(names.manager)).toContainText(worded(s.card.timeout.remind, { length }));
  });

  await test.step("two of three for a large total, and a copy", async () => {
    await steps.add(names.manager, s.kind.choose, names.large);
    await steps.select(s.condition.subject, frame.form.total);
    await drawer.getByRole("textbox", { name: s.condition.value }).fill("5000");
    await expect(steps.card(names.large)).toContainText(`${frame.form.total} ${s.condition.test.over} 5,000`);

    await steps.add(names.large, s.kind.approve, names.committee);
    await steps.select(s.people.sourceLabel, s.people.source.user);
    await steps.pickPeople(drawer, "Fiona Fang", "David Wang", "Hana Wu");
    await drawer.getByRole("radio", { name: s.vote.approve.count }).check();
    await expect(steps.card(names.committee)).toContainText(worded(s.vote.short.outOf, { need: 2, total: 3 }));
    await inspect(page, "steps-vote");

    await steps.add(s.kind.choose, s.kind.copy, names.audit);
    await steps.select(s.people.sourceLabel, s.people.source.role);
    await steps.select(s.people.label.role, "审计 Auditor");
    await expect(button(page, frame.problems.none)).toBeVisible();
  });

  await test.step("trying and publishing it", async () => {
    await steps.part("try");
    await button(page, frame.try.another).click();
    await page.getByRole("dialog").getByRole("button", { name: "Ann Lee" }).click();
    await enterCosts("4000");
    await expect(page.getByLabel(frame.form.total)).toHaveText("4,000.00");
    await expect(route).toContainText("Bob Chen");
    await expect(route).toContainText("Leo Luo");
    await expect(route).not.toContainText(names.committee);
    await enterCosts("1000.01");
    await expect(route).toContainText("Hana Wu");
    await publish(1);
  });
  const editor = new URL(page.url()).pathname;
  const first = await test.step("a first request", claim);

  await test.step("a second version, which ends with a payment", async () => {
    await visit("mia", editor);
    await steps.part("flow");
    await steps.add(names.audit, s.kind.handle, names.payment);
    await steps.pickPeople(drawer, "Pat Pan");
    await publish(2);
  });

  await test.step("a new request has the payment ahead", async () => {
    await claim();
    await expect(act.timeline).toContainText(names.payment);
  });

  await test.step("the first finishes without it", async () => {
    await visit("bob", first);
    await expect(act.details).toContainText("5,200.50");
    await expect(act.details).not.toContainText(account);
    await act.decide("approve");
    await visit("fiona", first);
    await expect(act.details).toContainText(account);
    await act.decide("approve");
    await expect(act.timeline).toContainText(worded(t.timeline.votes, { approved: 1, need: 2 }));
    await visit("hana", first);
    await act.decide("approve");
    await expect(act.heading).toContainText(t.status.approved);
    await expect(act.timeline).toContainText("Leo Luo");
    await expect(act.timeline).not.toContainText(names.payment);
  });
});
