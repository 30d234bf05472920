import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { button, download } from "../admin/helpers";
import { expect, inspect } from "../fixtures";
import { test } from "./drawing";
import { contentOf, createModel } from "./editing";

test("a process is drawn, published and run @everywhere", async ({ page, visit, words, draw, t, act, say }) => {
  const { diagram, steps } = words;
  const { pieces } = diagram;
  await visit("mia", "/design/models");
  await draw.begin("Gift");
  await inspect(page, "diagram-blank");
  await draw.tab("form");
  await draw.addField("money", "Worth");
  await draw.tab("flow");

  await draw.shape("start").click();
  await draw.add(pieces.choose);
  await draw.add(pieces.end);
  const gateway = page.locator(".djs-shape[data-element-id^=Gateway]");
  await gateway.click();
  await draw.add(pieces.handle, "Wrap");
  await draw.add(pieces.end);

  // The handler has nobody yet, which is pinned on its shape.
  await page.locator(".drawing-pin[aria-label*=Wrap]").click();
  await expect(draw.panel.getByRole("alert")).toBeVisible();
  await inspect(page, "diagram-problem");
  await act.pick(draw.panel, "Pat Pan", true);
  await expect(page.locator(".drawing-pin[aria-label*=Wrap]")).toHaveCount(0);

  const exits = draw.panel.getByRole("group", { name: diagram.flow.exits }).getByRole("button");
  await gateway.click();
  await exits.first().click();
  await draw.panel.getByRole("checkbox", { name: diagram.flow.default }).check();
  await gateway.click();
  await exits.first().click(); // the default has gone last
  await draw.panel.getByRole("textbox", { name: steps.condition.value }).fill("500");
  await expect(page.locator(".drawing-condition", { hasText: /^Worth .* 500$/ })).toBeVisible();
  await inspect(page, "diagram-condition");
  await draw.add(pieces.approve, "Boss");
  await inspect(page, "diagram-approver");

  await button(page, diagram.undo).click();
  await expect(draw.named("Boss")).toHaveCount(0);
  await button(page, diagram.redo).click();
  await page.locator(`.djs-context-pad [data-action=replace]`).click();
  await expect(page.locator(".djs-popup")).toContainText(say("Service task", "服务任务"));
  await expect(page.locator(".djs-popup [data-id=replace-with-script-task]")).toHaveCount(0);
  await inspect(page, "diagram-menu");
  await page.keyboard.press("Escape");
  await expect(page.locator(".bjs-powered-by")).toBeVisible();

  await page.reload();
  await expect(draw.named("Boss")).toBeVisible();
  await draw.publishAndStart();
  await page.getByLabel("Worth").fill("800");
  await act.press(t.start.submit);
  await act.become("Hana Wu");
  await act.decide("approve");
  await act.become("Pat Pan");
  await act.decide("handle");
  await expect(act.heading).toContainText(t.status.approved);
});

test("a Flowable file gets another assignee, and loses nothing @everywhere", async ({
  page,
  visit,
  words,
  draw,
  t,
  act,
}) => {
  const path = fileURLToPath(new URL("supplier.bpmn20.xml", import.meta.url));
  await visit("mia", "/design/models");
  await draw.import(path);
  await draw.shape("review").click();
  const assignee = draw.panel.getByRole("group", { name: words.diagram.task.assignee });
  await expect(assignee).toContainText("Bob Chen");
  await act.pick(assignee, "Fiona Fang");
  await expect(assignee).toContainText("Fiona Fang");
  await expect(draw.panel.getByLabel(words.diagram.listeners.event)).toHaveValue("create");
  await expect(draw.panel.getByLabel(words.diagram.formProperties.name, { exact: true })).toHaveValue("Fit to supply");
  await inspect(page, "diagram-flowable");
  await act.press(t.save);
  await expect(button(page, t.save)).toBeDisabled();

  await page.getByRole("link", { name: words.design.editor.back }).click();
  await page.getByRole("listitem", { name: "New supplier" }).getByRole("button").last().click();
  const exported = await download(page, page.getByRole("menuitem", { name: words.design.models.exportBPMN }));
  const afterDeclaration = (file: string) => readFileSync(file, "utf8").replace(/^<\?xml.*?\?>/, "");
  expect(afterDeclaration(exported)).toBe(afterDeclaration(path).replace('assignee="bob"', 'assignee="fiona"'));
});

test("a file with no layout gets one, and its events and services are edited", async ({
  page,
  visit,
  server,
  words,
  draw,
  t,
  act,
}) => {
  const { diagram } = words;
  const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn">
  <process id="bare" name="Bare">
    <startEvent id="start"/>
    <sequenceFlow id="first" sourceRef="start" targetRef="ask"/>
    <userTask id="ask" name="Ask" camunda:assignee="\${owner}" camunda:asyncBefore="true"/>
    <sequenceFlow id="last" sourceRef="ask" targetRef="end"/>
    <endEvent id="end"/>
  </process>
</definitions>`;
  const id = await createModel(server, content);
  await visit("mia", `/design/models/${id}/flow`);
  const box = (name: string) => draw.panel.getByLabel(name, { exact: true });

  await draw.shape("ask").click();
  await draw.panel.getByText(diagram.listeners.title, { exact: true }).click();
  await button(draw.panel, diagram.listeners.add.executionListener).click();
  await box(diagram.listeners.event).selectOption("end");
  await box(diagram.service.expression).fill("#{audit}");
  await box(diagram.listeners.way).selectOption("delegateExpression");
  await button(draw.panel, diagram.addRow).click();
  await box(diagram.service.fieldName).fill("level");
  await box(diagram.service.fieldValue).fill("high");
  await box(diagram.repeat.label).selectOption("sequential");
  await box(diagram.repeat.count).fill("2");
  await draw.add(diagram.pieces.timer);
  await box(diagram.event.when).selectOption("duration");
  await inspect(page, "diagram-timer");
  await draw.add(diagram.pieces.message);
  await box(diagram.event.Message).pressSequentially("paid");
  await draw.add(diagram.pieces.service);
  await box(diagram.service.way).selectOption("topic");
  await box(diagram.service.topic).fill("ship");
  await button(draw.panel, diagram.addRow).click();
  await box(diagram.service.fieldName).fill("carrier");
  await box(diagram.service.fieldValue).fill("#{carrier}");
  await inspect(page, "diagram-service");
  await draw.add(diagram.pieces.call);
  await box(diagram.call.process).selectOption("expense");
  await inspect(page, "diagram-call");
  await button(page, t.diagram.fit).click();
  await draw.shape("start").click();
  const { formProperties } = diagram;
  await draw.panel.getByText(formProperties.title, { exact: true }).click();
  await button(draw.panel, formProperties.add).click();
  await box(formProperties.id).fill("size");
  await box(formProperties.type).selectOption("enum");
  await button(draw.panel, formProperties.option.add).click();
  await box(formProperties.option.id).fill("large");
  await draw.shape("end").click();
  await box(diagram.event.outcome).selectOption("rejected");

  // What bpmn-js has no schema for survives a change of type.
  await draw.shape("ask").click();
  await page.locator(".djs-context-pad [data-action=replace]").click();
  await page.locator(".djs-popup [data-id=replace-with-receive-task]").click();
  await act.press(t.save);
  await expect(button(page, t.save)).toBeDisabled();

  const saved = await contentOf(server, id);
  for (const written of [
    /<receiveTask id="ask" name="Ask" camunda:asyncBefore="true">/,
    /isSequential="true">\s*<loopCardinality[^>]*>2</,
    /<camunda:executionListener event="end" delegateExpression="#\{audit\}">\s*<camunda:field name="level" stringValue="high"/,
    /<camunda:formProperty id="size" type="enum">\s*<camunda:value id="large"/,
    /<timeDuration[^>]*>P1D</,
    /camunda:topic="ship" camunda:type="external"/,
    /<camunda:field name="carrier" expression="#\{carrier\}"/,
    /calledElement="expense"/,
    /<endEvent id="end" assent:outcome="rejected"/,
  ])
    expect.soft(saved).toMatch(written);
  expect(saved.match(/<message .*name="\w+"/g)).toEqual([expect.stringContaining('name="paid"')]);
  const { problems } = await server.api<{ problems: { warning?: boolean }[] }>("POST", "/designs/check", {
    content: saved,
  });
  expect(problems.filter(({ warning }) => !warning)).toEqual([]);

  // And a copy. A piece that is dragged onto the edge of a step is attached to it.
  await draw.named(diagram.pieces.service).click();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await page.mouse.move(500, 200, { steps: 4 });
  await page.mouse.click(500, 200);
  await button(page, diagram.pieces.timer).hover();
  await page.mouse.down();
  // The canvas scrolls for as long as a drag is near its rim, so the piece leaps to the middle before the step is measured.
  await page.mouse.move(600, 650);
  await page.mouse.move(600, 620, { steps: 4 });
  const edge = await draw.shape("ask").locator(".djs-visual").boundingBox();
  await page.mouse.move((edge?.x ?? 0) + (edge?.width ?? 0) / 2, (edge?.y ?? 0) + (edge?.height ?? 0), { steps: 8 });
  await page.mouse.up();
  await expect(draw.panel.getByRole("checkbox", { name: diagram.event.interrupts })).toBeChecked();
  await act.press(t.save);
  await expect(button(page, t.save)).toBeDisabled();
  const copied = await contentOf(server, id);
  expect(copied.match(/camunda:topic="ship"|<camunda:field name="carrier"/g)).toHaveLength(4);
  expect(copied).toMatch(/<boundaryEvent [^>]*attachedToRef="ask"/);
});

test("the ways out of a branch are put in order", async ({ page, visit, server, words, draw, t, act }) => {
  const way = (id: string, limit: number) => `
    <sequenceFlow id="to-${id}" name="amount > ${limit}" sourceRef="size" targetRef="${id}">
      <conditionExpression>#{amount > ${limit}}</conditionExpression>
    </sequenceFlow>
    <endEvent id="${id}" name="${id}"/>`;
  const id = await createModel(
    server,
    `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="sizes" name="Sizes">
    <startEvent id="start"/>
    <sequenceFlow id="first" sourceRef="start" targetRef="size"/>
    <exclusiveGateway id="size"/>${way("large", 10)}${way("huge", 100)}
    </process></definitions>`,
  );
  await visit("mia", `/design/models/${id}/flow`);
  const exits = draw.panel.locator(".drawing-exit strong");
  await draw.shape("size").click();
  await button(draw.panel, words.diagram.flow.earlier.replace("{{name}}", "To huge")).click();
  await expect(exits).toHaveText(["To huge", "To large"]);
  await inspect(page, "diagram-exits");
  await button(page, words.diagram.undo).click();
  await expect(exits).toHaveText(["To large", "To huge"]);
  await button(page, words.diagram.redo).click();
  await expect(exits).toHaveText(["To huge", "To large"]);
  await exits.first().click();
  await draw.panel.getByRole("textbox", { name: words.steps.condition.value }).fill("200");
  await expect(page.locator(".drawing-condition")).toHaveText("amount is more than 200"); // in place of its name
  await act.press(t.save);
  await expect(button(page, t.save)).toBeDisabled();
  expect(await contentOf(server, id)).toMatch(/id="to-huge".*id="to-large"/s);
});
