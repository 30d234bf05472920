import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { binary } from "./build";

export { expect };

export const adminKey = "a-key-for-the-browser-tests";

export interface Server {
  url: string;
  /** What it has printed. */
  output: string;
  /** Calls the REST API with the admin key. A string is sent as it is. */
  api: <T = unknown>(method: string, path: string, body?: unknown) => Promise<T>;
  stop: () => Promise<void>;
}

/** Runs the real binary on a new database. */
export const startServer = (...flags: string[]) => launch(binary, ["serve", "--listen", "127.0.0.1:0", ...flags]);

/** Runs a program in a new directory, and waits until it says where it listens. */
export async function launch(program: string, args: string[]): Promise<Server> {
  const directory = mkdtempSync(join(tmpdir(), "assent-e2e-"));
  const child = spawn(program, args, {
    cwd: directory,
    env: { ASSENT_ADMIN_KEY: adminKey },
  });
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const address = output.match(/listening on (http:\S+)\s/)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("error", reject).on("exit", () => reject(new Error(`the server stopped:\n${output}`)));
  });
  return {
    url,
    output,
    async api(method, path, body) {
      const response = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: { Authorization: `Bearer ${adminKey}` },
        body: typeof body === "string" || body === undefined ? body : JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
      return text ? JSON.parse(text) : undefined;
    },
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      rmSync(directory, { recursive: true });
    },
  };
}

interface Fixtures {
  /** Picks the texts of the language under test: `const t = say(en, zh)`. */
  say: <En, Zh>(english: En, chinese: Zh) => En | Zh;
  /** Becomes one of the demo's people, and opens a path. */
  visit: (user: string, path: string) => Promise<void>;
}

export const test = base.extend<Fixtures, { server: Server }>({
  // One demo serves all the tests of a project.
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to learn what a fixture needs
    async ({}, use) => {
      const server = await startServer("--demo");
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),
  // Every test also fails on an uncaught error, or on a breach of the content security policy.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
  say: ({ locale }, use) => use((english, chinese) => (locale?.startsWith("zh") ? chinese : english)),
  visit: ({ page }, use) =>
    use(async (user, path) => {
      await page.goto("about:blank");
      await expect(await page.request.post("/api/v1/sign-in/demo", { data: { user } })).toBeOK();
      await page.goto(path);
    }),
});

/** Checks that axe finds nothing serious, and that the page is no wider than the screen. With SCREENSHOTS set, saves one there. */
export async function inspect(page: Page, name: string) {
  await expect(page.locator(".ant-skeleton")).toHaveCount(0);
  await page.waitForFunction(() => document.getAnimations().every((animation) => animation.playState !== "running"));
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${test.info().project.name}-${name}.png`) });
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) => nodes.map((node) => `${name}: ${id}: ${node.html} ${node.failureSummary}`)),
    )
    .toEqual([]);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, `the width of ${name}`).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}
