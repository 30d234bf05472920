import { expect, test } from "vitest";
import { toJSON } from "../../api/json";
import { readProcess, writeProcess } from "./process";
import { spaces } from "./xml";

const file = (
  settings: string,
) => `<b:definitions xmlns:b="${spaces.bpmn}" xmlns:my="${spaces.assent}" targetNamespace="HR">
  <b:process id="drawing" isExecutable="false"/>
  <b:process id="leave" name="Leave">
    <b:extensionElements><my:settings>${settings}</my:settings></b:extensionElements>
  </b:process>
  <plane bpmnElement="leave"/>
</b:definitions>`;

test("changing one setting keeps the comments and the digits of the others", () => {
  const xml = file("\n\t\t# Agreed with finance\n\t\tform: [{field: cap, type: money, default: 1000.10}]\n\t");
  const process = readProcess(xml);
  expect(process).toMatchObject({ process: "leave", name: "Leave", category: "HR" });
  const written = writeProcess(xml, { ...process, title: "a < b" });
  expect(written).toContain("# Agreed with finance");
  const form = readProcess(written).form ?? [];
  expect(readProcess(written).title).toBe("a < b");
  expect(toJSON(readProcess(writeProcess(written, { ...process, form: [...form, ...form] })).form?.[1])).toContain(
    '"default":1000.10',
  );
});

test("text that spells a number stays text", () => {
  const form = [{ field: "cap", type: "money" as const, min: "1.50", label: "10" }];
  expect(readProcess(writeProcess(file(""), { process: "leave", form })).form).toEqual(form);
});

test("settings that cannot be read are kept as a comment", () => {
  const written = writeProcess(file("title: [oops"), { process: "leave", title: "Leave" });
  expect(written).toContain("#title: [oops");
  expect(readProcess(written).title).toBe("Leave");
});

test("a new key takes the diagram with it, or goes in assent:id if XML cannot have it", () => {
  const xml = file("");
  const rekeyed = (process: string) => writeProcess(xml, { ...readProcess(xml), process });
  expect(rekeyed("absence")).toBe(xml.replaceAll('"leave"', '"absence"'));
  expect(rekeyed("请假")).toBe(xml.replace('name="Leave"', 'name="Leave" my:id="请假"'));
});

test("what is not BPMN has no process, and is left alone", () => {
  expect(readProcess("<a><b></a>")).toEqual({ process: "" });
  expect(writeProcess("<a/>", { process: "x" })).toBe("<a/>");
});
