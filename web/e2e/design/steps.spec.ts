import type { Step } from "../../src/design/design";
import { button } from "../admin/helpers";
import { expect, inspect } from "../fixtures";
import { everyStep } from "./every-step";
import { test, worded } from "./stepping";

test("every kind of step opens, and keeps what it has @everywhere", async ({ page, s, steps, edit }) => {
  const saved = await edit(everyStep);
  await expect(steps.card("Large")).toContainText("销售部 Sales");
  await button(page, s.common.diagram.fit).click();
  await expect(steps.card("Tell")).toBeInViewport({ ratio: 1 });
  await page.getByTitle(s.canvas.actualSize).click();

  await steps.open("Leaders");
  for (const tab of ["fields", "actions", "time"] as const) {
    await steps.tab(tab);
    await inspect(page, `steps-${tab}`);
  }
  await steps.open("Large");
  await inspect(page, "steps-condition");
  await steps.open("Odd");
  await expect(steps.drawer.getByRole("textbox", { name: s.condition.expression })).toHaveValue("amount % 2 == 1");

  const renamed = ["Leaders", "Large", "Pay", "Odd", "Invite", "Pause", "Order", "Book", "Note", "Tell"];
  for (const name of renamed) {
    await steps.open(name);
    await steps.drawer.locator("header").getByRole("textbox").fill(`${name}!`);
  }
  await steps.part("basics");
  await expect(page.getByLabel(s.process.title)).toHaveValue(`[Purpose] for [${s.applicant.name}]`);
  await inspect(page, "steps-basics");
  const expected = JSON.stringify(everyStep, (key, value) =>
    key === "name" && renamed.includes(value) ? `${value}!` : value,
  );
  expect(await saved()).toEqual(JSON.parse(expected));
});

test("steps and arms are moved, copied and deleted, and a problem shows its way", async ({ page, s, steps, edit }) => {
  const step = (name: string): Step => ({ approve: name.toLowerCase(), name, by: "bob" });
  const saved = await edit({
    process: "arranged",
    form: [{ field: "amount", type: "money", label: "Amount" }],
    steps: [
      step("First"),
      { choose: [{ name: "Large", when: "amount > 9", steps: [step("Inner")] }, { steps: [step("Beside")] }] },
      step("Last"),
    ],
  });
  const outline = page.locator(".node > header > .clip");
  const [applicant, otherwise] = [s.applicant.name, s.branch.otherwise];
  const added = worded(s.branch.condition, { number: 1 });

  await button(page, s.branch.add.choose).click();
  await expect(steps.card(added)).toHaveClass(/tone-red/);
  await expect(page.locator(".link.lit")).toHaveCount(2);
  await expect(page.locator(".arm-entry.lit")).toHaveCount(1);
  await inspect(page, "steps-problem");
  await steps.drawer.getByRole("textbox", { name: s.condition.value }).fill("99");
  await steps.close();
  await steps.command(added, s.menu.left);
  await expect(outline).toHaveText([applicant, "First", added, "Large", "Inner", otherwise, "Beside", "Last"]);
  await expect(button(page, s.frame.problems.none)).toBeVisible();

  await steps.command("First", s.menu.move);
  await inspect(page, "steps-moving");
  await button(page, worded(s.canvas.moveAfter, { name: added })).click();
  await steps.card("Last").hover();
  await page.mouse.down();
  await steps.card(applicant).hover();
  await button(page, worded(s.canvas.moveAfter, { name: applicant })).hover();
  await page.mouse.up();
  await steps.command("Beside", s.menu.duplicate);
  await steps.command(worded(s.menu.copyName, { name: "Beside" }), s.menu.rename);
  await page.keyboard.type("Twin\n");
  await expect(outline).toHaveText([applicant, "Last", added, "First", "Large", "Inner", otherwise, "Beside", "Twin"]);

  for (const arm of ["Large", added]) {
    await steps.command(arm, s.menu.remove);
    await button(page.getByRole("dialog"), s.menu.remove).click();
  }
  expect((await saved()).steps).toEqual([
    step("Last"),
    step("Beside"),
    { ...step("Twin"), approve: expect.any(String) },
  ]);
  await button(page, s.frame.editor.undo).click();
  await expect(steps.card("First")).toBeVisible();
});

test("what is clicked together is a design that the server takes @everywhere", async ({ page, s, steps, edit }) => {
  const saved = await edit({
    process: "clicked",
    form: everyStep.form,
    nodeTypes: [
      {
        key: "fax",
        name: "Send a fax",
        formConfig: [{ field: "number", type: "text", label: "Fax number", required: true }],
        runs: { topic: "example.placeOrder" },
        builtIn: false,
      },
    ],
    steps: [
      { run: "grade", name: "Grade", type: "set", settings: { variables: [{ name: "band", value: "A" }] } },
      { handle: "check", name: "Check", by: ["sam", "ivy"] },
    ],
  });
  const { drawer } = steps;
  const tick = (name: string) => drawer.getByRole("checkbox", { name, exact: true }).click();
  await button(page, worded(s.canvas.addAfter, { name: "Check" })).click();
  await inspect(page, "steps-palette");
  await page.keyboard.press("Escape");

  await steps.open("Check");
  await drawer.getByRole("radio", { name: s.vote.handle.inOrder }).check();
  await button(drawer, worded(s.vote.earlier, { number: 2 })).click();
  await steps.tab("fields");
  const band = worded(s.access.variable, { name: "band" });
  await drawer.getByRole("radio", { name: worded(s.access.cell, { label: band, level: s.access.hidden }) }).check();

  await steps.add("Check", s.kind.approve, "Board");
  await steps.select(s.people.sourceLabel, s.people.source.role);
  await steps.select(s.people.label.role, "采购委员会 Purchasing committee");
  await drawer.getByRole("radio", { name: s.vote.approve.percent }).check();
  await drawer.getByRole("spinbutton", { name: s.vote.need }).fill("75");
  await tick(s.vote.veto);
  await button(drawer, s.vote.addWeight).click();
  await page.getByRole("dialog").getByRole("button", { name: "Grace Lin" }).click();
  await steps.select(s.approval.ifNobody.label, s.approval.ifNobody.others);
  await steps.pickPeople(drawer, "Hana Wu");
  await steps.select(s.approval.ifApplicant.label, s.approval.ifApplicant.leader);
  await steps.select(s.approval.ifRejected.label, worded(s.approval.ifRejected.step, { name: "Check" }));
  await steps.tab("actions");
  for (const name of [s.approval.action.delegate, s.approval.require.comment, s.final.label]) await tick(name);
  await steps.tab("time");
  await steps.select(s.approval.due, s.time.way.duration);
  await drawer.getByLabel(s.approval.priority).fill("80");

  await steps.add("Board", s.kind.handle, "Follow up");
  await steps.select(s.people.sourceLabel, s.people.source.chosenByPrevious);
  await tick(s.people.mustChoose);

  await steps.add("Follow up", s.kind.wait, "Rest");
  await steps.select(s.wait.label, s.time.way.field);
  await steps.add("Rest", s.kind.call, "Claims");
  await steps.select(s.call.process, "报销 Expense claim");
  await steps.select(s.call.each, worded(s.call.eachOf, { name: "Guests" }));

  await steps.add("Claims", "Send a fax");
  await drawer.getByLabel("Fax number").fill("010 1234");
  await expect(steps.card("Send a fax")).toContainText("010 1234");
  await inspect(page, "steps-typed");
  await steps.add("Send a fax", s.kind.run, "Order");
  await drawer.getByLabel(s.run.topic).fill("example.placeOrder");

  const id = expect.any(String);
  expect((await saved()).steps).toEqual([
    expect.objectContaining({ run: "grade" }),
    { handle: "check", name: "Check", by: ["ivy", "sam"], vote: "inOrder", fields: { band: "hidden" } },
    {
      approve: id,
      name: "Board",
      by: [{ role: "committee" }],
      vote: { need: "75%", veto: true, weights: { grace: 2 } },
      ifNobody: ["hana"],
      ifApplicant: "leader",
      ifRejected: { returnTo: "check" },
      actions: ["approve", "reject", "return", "transfer", "addSigner", "removeSigner", "takeBack"],
      require: ["comment"],
      final: true,
      due: "P1D",
      priority: 80,
    },
    { handle: id, name: "Follow up", by: [{ chosenBy: "previous", required: true }] },
    { wait: id, name: "Rest", until: `\${var:get('day')}` },
    { call: id, name: "Claims", process: "expense", each: "var:get('guests')", as: "item" },
    { run: id, name: "Send a fax", type: "fax", settings: { number: "010 1234" } },
    { run: id, name: "Order", topic: "example.placeOrder" },
  ]);
  await expect(button(page, s.frame.problems.none)).toBeVisible();
});
