import { test } from "./everyone";
import { expect, inspect } from "./fixtures";

test("someone who was given a password chooses their own before all else", async ({ page, server, t, act }) => {
  const [user, given, own] = ["newcomer", "the one that was given", "one that nobody else knows"];
  await server.api("PUT", "/users/chief", { rights: ["administrator"] }); // or else the page would offer the setup
  await server.api("PUT", `/users/${user}`, { name: "Nia New" });
  await server.api("PUT", `/users/${user}/password`, { password: given });
  await page.goto("/me");
  await act.press(t.signIn.withPassword);
  await page.getByLabel(t.signIn.user).fill(user);
  await page.getByLabel(t.signIn.password, { exact: true }).fill(given);
  await act.press(t.signIn.title);

  const choose = async (password: string, again: string) => {
    await page.getByLabel(t.me.next).fill(password);
    await page.getByLabel(t.ownPassword.again).fill(again);
    await act.press(t.ownPassword.submit);
  };
  await choose(own, given);
  await expect(page.getByText(t.ownPassword.mistyped)).toBeVisible();
  await inspect(page, "own-password");
  expect((await page.request.get("/api/v1/me")).status()).toBe(401);
  await choose(own, own);
  await expect(page.getByRole("heading", { name: "Nia New" })).toBeVisible();
  await server.api("DELETE", `/users/${user}`);
});
