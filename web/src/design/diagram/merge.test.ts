import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
// @ts-expect-error: it has no types
import { BpmnModdle } from "bpmn-moddle";
import { describe, expect, test } from "vitest";
import { mend } from "./mend";
import { keeping } from "./merge";
import { FlowOrder } from "./order";
import { attributeName, type Part, prefixIn } from "./parts";
import { readProcess, writeProcess } from "./process";
import { attributeOf, childrenOf, descendantsOf, isDeclaration, parse, spaceOf, spaces } from "./xml";

const moddle = new BpmnModdle();

/** Reads a file with the reader and writer that bpmn-js uses. */
async function read(xml: string) {
  const { rootElement, elementsById, warnings } = await moddle.fromXML(xml);
  const file: Part = rootElement;
  mend(file, warnings, (...made) => moddle.create(...made));
  const write = async (): Promise<string> => (await moddle.toXML(file, { format: true })).xml;
  const parts: Part[] = Object.values(elementsById);
  const part = (id: string): Part => elementsById[id];
  return { file, parts, part, write };
}

/** Opens a file as the designer does. */
async function open(xml: string) {
  const opened = await read(xml);
  const unedited = await opened.write();
  const keep = keeping(xml, unedited);
  return { ...opened, unedited, keep, save: async () => keep(await opened.write()) };
}

const awkward = `<?xml version='1.0'?>
<!-- Owned by payroll -->
<definitions xmlns="${spaces.bpmn}" xmlns:a='${spaces.activiti}' xmlns:x="urn:x" targetNamespace="hr">
  <process id="pay" x:owner = 'ann'>
    <userTask id="check" name="Check &amp; sign" a:assignee="kermit">
      <!-- Do not remove -->
      <x:outside>not in extensionElements</x:outside>
    </userTask>
    <task id="财务"/>
    <sequenceFlow id="go" sourceRef="check" targetRef="财务">
      <conditionExpression><![CDATA[\${a < 1}]]></conditionExpression>
    </sequenceFlow>
    <endEvent id="fail"><errorEventDefinition errorRef="NO_FUNDS"/></endEvent>
    <subProcess id="inner"/>
  </process>
</definitions>`;

describe("a file that bpmn-js would mangle", () => {
  test("is mangled by it", async () => {
    const written = (await open(awkward)).unedited;
    for (const lost of ["Owned by payroll", "x:outside", "财务", "CDATA"]) expect(written).not.toContain(lost);
  });

  test("changes only where it is edited", async () => {
    const { part, save } = await open(awkward);
    part("check").set("a:assignee", 'b"ob');
    part("check").set("name", undefined);
    part("go").get<Part>("conditionExpression")?.set("body", "#{a < 2}");
    expect(await save()).toBe(
      awkward
        .replace(' name="Check &amp; sign" a:assignee="kermit"', ' a:assignee="b&quot;ob"')
        .replace(/\$\{a < 1\}/, "#{a < 2}"),
    );
  });

  test("gains and loses elements, and declares only the namespaces that they need", async () => {
    const { part, save } = await open(awkward);
    const end = moddle.create("bpmn:EndEvent", { id: "no", "assent:outcome": "rejected" });
    part("pay").set("flowElements", [part("check"), end, part("go"), part("inner")]);
    expect(await save()).toBe(
      awkward
        .replace('"hr"', `"hr" xmlns:assent="${spaces.assent}"`)
        .replace("</userTask>", '</userTask>\n    <endEvent id="no" assent:outcome="rejected" />')
        .replace(/\s+<endEvent id="fail".*/, ""),
    );
  });

  test("keeps all of an element that moves into a sub-process", async () => {
    const { part, save } = await open(awkward);
    part("pay").set("flowElements", [part("go"), part("fail"), part("inner")]);
    part("inner").set("flowElements", [part("check")]);
    const [task = ""] = awkward.match(/<userTask.*<\/userTask>/s) ?? [];
    expect(await save()).toBe(
      awkward.replace(`\n    ${task}`, "").replace('"inner"/>', `"inner">${task}</subProcess>`),
    );
  });
});

const shared = fileURLToPath(new URL("../../../../../shared", import.meta.url));

/** Every attribute and text of a file, each with the path to it. */
function facts(xml: string): string[] {
  const list = (tag: ReturnType<typeof parse>, path: string): string[] => [
    ...tag.attributes.filter(({ name }) => !isDeclaration(name)).map(({ name, value }) => `${path}@${name}=${value}`),
    ...tag.content.flatMap((part) => (typeof part === "string" && part.trim() ? `${path}=${part}` : [])),
    ...childrenOf(tag).flatMap((child) => list(child, `${path}/${child.name}`)),
  ];
  return list(parse(xml), "");
}

const ids = (xml: string) =>
  descendantsOf(parse(xml))
    .map((tag) => attributeOf(tag, "id") ?? spaceOf(tag))
    .join("\n");

/** Edits every expression, name and position. */
function editAll(part: Part & Record<string, unknown>) {
  if (/BPMN(Shape|Edge)$/.test(part.$type) && !part.get("bpmnElement")) return; // it is never drawn
  if (part.$instanceOf("bpmn:Expression")) part.set("body", "#{a < 1}");
  if (part.$instanceOf("bpmn:FlowElement")) part.set("name", "新\n<name>");
  if (part.$instanceOf("dc:Bounds") || part.$instanceOf("dc:Point")) part.set("x", 7);
  for (const [key, value] of Object.entries(part))
    for (const child of key.startsWith("$") ? [] : [value].flat())
      if ((child as Part | undefined)?.$parent === part) editAll(child as typeof part);
}

describe.each(["conformance/flowable", "samples/miwg"])("each file of ../shared/%s", (name) => {
  const folder = join(shared, name);
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = paths
    .filter((path) => path.endsWith(".bpmn"))
    .map((path) => ({ path, xml: readFileSync(join(folder, path), "utf8") }))
    .filter(({ xml }) => xml.includes(spaces.bpmn)); // one is not BPMN, and the server refuses to open it
  const present = test.skipIf(files.length === 0);

  // Reading and writing are nearly all of the time, so both edits are made in one sitting.
  present("takes one edit and then many, and loses nothing", { timeout: 300_000 }, async () => {
    for (const { path, xml } of files) {
      const { file, parts, keep, write, save } = await open(xml);

      const task = parts.find(({ $type }) => $type === "bpmn:UserTask");
      const part = task ?? parts.find((each) => each.$instanceOf("bpmn:FlowNode"));
      if (part) {
        const assignee = attributeName(part, "engine", "assignee") ?? `${prefixIn(file, "engine")?.prefix}:assignee`;
        const edited = task ? assignee : "name";
        const isNew = part.get(edited) === undefined;
        part.set(edited, "someone-new");
        const [before, after] = [facts(xml), facts(await save())];
        const at = after.findIndex((fact) => fact.endsWith(`@${edited}=someone-new`));
        expect(at, path).not.toBe(-1);
        expect(after.toSpliced(at, 1).join("\n"), path).toBe(before.toSpliced(at, isNew ? 0 : 1).join("\n"));
      }

      editAll(file as Part & Record<string, unknown>);
      const written = await write();
      const saved = keep(written);
      const again = await (await read(saved)).write();
      if (again !== written) expect.soft(facts(again), path).toEqual(facts(written)); // they may differ in layout
      expect.soft(ids(saved), path).toBe(ids(xml));
    }
  });

  present("gives back the settings of its process, and is otherwise as it was", { timeout: 300_000 }, () => {
    for (const { path, xml } of files) {
      expect(new FlowOrder(xml).arrange(xml), path).toBe(xml);
      const process = readProcess(xml);
      expect(writeProcess(xml, process), path).toBe(xml);
      const changed = { ...process, process: "renamed", name: "请假", description: "<b>", managers: ["mia"] };
      expect(readProcess(writeProcess(xml, changed)), path).toEqual(changed);
    }
  });
});
