import { expect } from "@playwright/test";
import { test } from "./page";

test("the editor colours, corrects, completes and explains, and the answer follows", async ({
  page,
  user,
}) => {
  await user.openWork('# 😀 오목\ndef 돌 = diamond(1)\nrun { print "😀", cuont(돌) }\n');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("cuont");
  await expect(page.locator(".is-value")).toHaveText(["돌", "돌"]);
  await page.locator(".cm-lintRange-error").hover();
  await page.getByRole("button", { name: "Write count" }).click();
  await expect(user.answer).toHaveText("😀 5");

  await page.locator(".is-value").first().hover();
  await expect(page.locator(".hover")).toContainText("돌 is a shape.");
  await expect(page.locator(".hover")).toContainText("# + #");

  await user.editor.focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("def _far=[spot.co");
  await page.keyboard.press("Escape");
  await page.keyboard.type("l for spot in bord");
  await page.getByRole("option", { name: "border" }).click();
  await user.button("Format").click();
  await expect(user.editor).toContainText("def _far = [spot.col for spot in border]");
});

test("a block that is typed key by key is indented and closed once", async ({ page, user }) => {
  await user.openWork("");
  await user.editor.focus();
  await page.keyboard.type("run {\nif 1 < 2 {\nprint abs(-3)\n}\n}");
  await expect(user.answer).toHaveText("3");
  const lines = await page.locator(".cm-line").allTextContents();
  expect(lines).toEqual(["run {", "    if 1 < 2 {", "        print abs(-3)", "    }", "}"]);
});

test("on a phone, nothing overflows and the editor is a tab", async ({ page, user }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto("");
  await user.settled();
  await expect(user.editor).toBeHidden();
  for (const tab of ["Solve", "Compare", "Tests", "Play", "Rules"]) {
    await user.button(tab).click();
    const widths = await page
      .locator("html, .result")
      .evaluateAll((all) => all.map((own) => own.scrollWidth));
    expect(Math.max(...widths)).toBe(360);
  }
  await expect(user.editor).toBeVisible();
});

test("colours follow the system, unless they are chosen", async ({ page, user }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 25, 28)");
  await user.button("Use light colours").click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 246, 242)");
});
