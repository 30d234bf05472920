import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "../fixtures";
import { test } from "./drawing";

const samples = fileURLToPath(new URL("../../../../shared/samples", import.meta.url));

for (const folder of ["jeeflow", "yudao-simple", "yudao-bpmn"]) {
  test(`each file of ${folder} imports, and opens in its designer`, async ({ page, visit, draw, words }) => {
    const directory = join(samples, folder);
    test.skip(!existsSync(directory), `../shared/samples/${folder} is not there`);
    await visit("mia", "/design/models");
    for (const name of readdirSync(directory)) {
      await test.step(name, async () => {
        await draw.import(join(directory, name));
        const diagram = page.locator(".drawing:has(.drawing-tools) .djs-connection");
        await expect(diagram.or(page.locator(".node-body")).first()).toBeAttached();
        await expect(page.locator(".drawing-middle").getByRole("alert")).toHaveCount(0);
        await page.getByRole("link", { name: words.design.editor.back }).click();
      });
    }
  });
}
