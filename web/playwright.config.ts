import { defineConfig } from "@playwright/test";

const desk = { viewport: { width: 1360, height: 860 } };
const phone = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
const deskOnly = "**/e2e/design/**";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build.ts",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" },
    contextOptions: { reducedMotion: "reduce" },
    timezoneId: "Asia/Shanghai",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "desk-en", use: { ...desk, locale: "en-GB" } },
    { name: "phone-zh", use: { ...phone, locale: "zh-CN" }, testIgnore: deskOnly },
    { name: "desk-zh", use: { ...desk, locale: "zh-CN" }, grep: /@everywhere/ },
    { name: "phone-en", use: { ...phone, locale: "en-GB" }, grep: /@everywhere/, testIgnore: deskOnly },
  ],
});
