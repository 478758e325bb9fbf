import { expect } from "@playwright/test";
import { link, test, User } from "./page";

test("a link holds the rules, options, input and moves", async ({ browser, page, user }) => {
  await user.openWork('extends "omok" # 오목');
  await page.getByLabel("size").fill("3");
  await page.getByLabel("length").fill("2");
  await expect(page.locator(".cell")).toHaveCount(9);
  await user.click("b2 a1");
  await user.button("Solve").click();
  await user.input.fill("0 0 0\n0 2 2\n0 0 0");
  await user.button("Share").click();
  const address = await page.getByLabel("Link").inputValue();

  const friend = new User(await browser.newPage());
  await friend.page.goto(address);
  await expect(friend.editor).toHaveText('extends "omok" # 오목');
  await expect(friend.moves).toHaveText("b2 a1");
  await friend.button("Solve").click();
  await expect(friend.answer).toHaveText("2 2 2");
  await friend.page.close();
});

test("work outlives a reload, a link, an example and a second tab", async ({
  context,
  page,
  user,
}) => {
  await page.goto("");
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await user.editor.fill("run { print 11 }");
  await page.reload();
  await expect(user.answer).toHaveText("11");

  const other = new User(await context.newPage());
  await other.page.goto("");
  await other.editor.fill("run { print 22 }");
  await expect(other.answer).toHaveText("22");
  await user.editor.fill("run { print 33 }");
  await user.openWork("run { print 44 }", { name: "mine" });
  await user.openExample("hex");
  for (const [place, answer] of ["44", "33", "22"].entries()) {
    await user.button("Open").click();
    await page.getByLabel("Your work").locator(".card").nth(place).click();
    await expect(user.answer).toHaveText(answer);
  }
});

test("work and links of version 1 open, and those of a later version are left alone", async ({
  page,
  user,
}) => {
  const stored = String.raw`{"version":1,"name":"old","rules":"option k = 1\ninput { n }\nrun { print k * n }","options":{"k":"6"},"input":"7","moves":[],"computer":null,"savedAt":1}`;
  const later = '{"version":2,"rules":[]}';
  await page.goto("");
  await page.evaluate((entries) => void Object.assign(localStorage, entries), {
    "gridrule/work/a": stored,
    "gridrule/work/b": later,
  });
  await user.button("Open").click();
  await page.getByLabel("Your work").locator(".card").click();
  await expect(user.answer).toHaveText("42");

  await page.goto(link({ version: 2 }));
  await expect(page.getByRole("alert")).toContainText("needs a newer playground");
  for (const bad of [
    link({ rules: "run { print 1 }" }).slice(0, -9),
    link({ rules: 5 }),
    link({ rules: " ".repeat(20e6) }),
  ]) {
    await user.button("Dismiss").click();
    await page.goto(bad);
    await expect(page.getByRole("alert")).toContainText("I cannot read this link");
  }
  await expect(user.answer).toHaveText("42");
  await page.goto(
    "#work=eJwVizEOgzAQBL8Sbe2GpOMrQOEkV1j4fMhnEALxd5ZydnZObFI9WUHfBZSogh6uMWcE1DWLk2VvUv7-GmFq8wgqWxojyhOejif64ApIZVkbgQ-17YkHfN-k2GEK-JnSS-U8XTecPibv",
  );
  await expect(user.moves).toHaveText("b2 a1");
  await expect(page.getByLabel("size")).toHaveValue("3");
  expect(await page.evaluate(() => localStorage.getItem("gridrule/work/b"))).toBe(later);
});

test("if storage is full, the page says so and asks before it lets work go", async ({
  page,
  user,
}) => {
  await page.goto("");
  await page.evaluate(() => {
    Storage.prototype.setItem = (): never => {
      throw new Error("full");
    };
  });
  await user.editor.fill("run { print 5 }");
  await expect(page.getByRole("alert")).toContainText("cannot store your work");
  await user.button("Open").click();
  await Promise.all([
    page.waitForEvent("dialog").then((dialog) => dialog.dismiss()),
    page.locator('[data-example="go"]').click(),
  ]);
  await expect(user.editor).toHaveText("run { print 5 }");
});

test("text from a link or a rule stays text", async ({ page, user }) => {
  const tag = "<img src=x onerror=alert(1)>";
  const rules = `extends "tic-tac-toe"\noption constructor = "${tag}" ## ${tag}\n# ${tag}\ndef tagged = constructor
run { print tagged }\ntest "${tag}" { expect tagged == "" }`;
  await user.openWork(rules, { name: tag, input: tag, moves: [tag], options: { [tag]: tag } });
  await expect(page.getByRole("alert")).toContainText("<img");
  await page.locator(".is-value").first().hover();
  await expect(page.locator(".hover")).toContainText(tag);
  for (const [view, shown] of [
    ["Solve", ".output"],
    ["Tests", ".tests"],
    ["Open", ".gallery"],
  ] as const) {
    await user.button(view).click();
    await expect(page.locator(shown).first()).toContainText(tag);
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  }
});
