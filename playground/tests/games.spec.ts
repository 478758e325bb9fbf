import { expect } from "@playwright/test";
import { test } from "./page";

test("it opens on Othello, and the computer replies", async ({ page, user }) => {
  await page.goto("");
  expect(await user.legal()).toBe("c4 d3 e6 f5");
  await user.click("a1");
  await expect(page.getByRole("alert")).toContainText("black may not play `a1`");
  await expect(page.getByRole("alert")).toContainText("this is false");
  await user.button("Hint").click();
  await expect(user.state).toContainText(/Try (c4|d3|e6|f5)/);
  await user.click("d3");
  await expect(user.moves).toHaveText(/^d3 (c3|e3|c5)$/);
  await user.button("Undo").click();
  await expect(user.moves).toHaveCount(0);
  expect(await user.legal()).toBe("c4 d3 e6 f5");
});

test("the computer plays itself to a draw, and a person can take over", async ({ user }) => {
  await user.openWork('extends "tic-tac-toe"', { computer: ["first", "second"] });
  await expect(user.state).toHaveText("draw");
  await user.button("Undo").click();
  expect(await user.legal()).toMatch(/^[a-c][1-3]$/);
});

test("a game is played by keyboard", async ({ page, user }) => {
  await user.openWork('extends "tic-tac-toe"');
  await user.settled();
  await user.button("Tests").focus();
  while (!(await page.locator(".cell:focus").count())) await page.keyboard.press("Tab");
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(user.moves).toHaveText("b2");
});

test("a pawn is promoted by choice, and a pinned piece says why it stays", async ({
  page,
  user,
}) => {
  await user.openWork('extends "chess"', {
    moves: "a4 b5 axb5 a6 bxa6 Bb7 axb7 e5 d3 Bb4+ Nc3 h6".split(" "),
  });
  await user.click("c3");
  await expect(page.getByRole("alert")).toContainText("white may not play `c3`");
  await expect(page.getByRole("alert")).toContainText("safe(from, to, mover)");
  await user.click("b7");
  expect(await user.legal()).toBe("a8");
  await user.click("a8");
  await expect(page.getByRole("group", { name: "Choose" }).getByRole("button")).toHaveCount(4);
  await user.button("knight").click();
  await expect(user.cell("a8")).toContainText("♞");
  const [figure, square] = await Promise.all(
    ["text", ".ground"].map((part) => user.cell("a8").locator(part).boundingBox()),
  );
  expect(Math.abs(figure!.y + figure!.height / 2 - square!.y - square!.height / 2)).toBeLessThan(4);
  await expect(user.moves).toContainText("b7-a8=N");
});

test("moves of three cells, on hexagons, and with chance", async ({ page, user }) => {
  await user.openWork('extends "amazons"');
  await user.click("d1 d5 f5");
  await expect(user.moves).toHaveText("d1-d5-f5");
  await user.openWork('extends "hex" with size = 2');
  await user.click("a1 b1 a2");
  await expect(user.state).toHaveText("first wins");
  await expect(page.locator("path.ground")).toHaveCount(4);
  await user.openWork('extends "2048"', { moves: ["a1=2", "b1=2"] });
  await user.button("← left").click();
  await expect(user.cell("a1")).toHaveText("4");
  await expect(user.moves).toHaveText(/left [a-d][1-4]=[24]$/);
});

test("flipping an option changes the game at once, and the variants are compared", async ({
  page,
  user,
}) => {
  await user.openWork('extends "omok"', {
    moves: "a1 a3 b1 b3 c1 c3 e1 e3 f1 f3 d1 j9".split(" "),
  });
  await expect(user.state).toHaveText("black to move");
  await page.getByLabel("overline").check();
  await expect(user.state).toHaveText("black wins");
  await expect(page.getByText("These rules refuse move 12")).toBeVisible();
  await user.button("Compare").click();
  await expect(page.getByLabel("Chart").locator(".bar")).toHaveCount(6);
  await expect(page.getByLabel("Disagreement")).toContainText("They disagree after move 11");
  await expect(page.getByLabel("Disagreement")).toContainText("overline = true: black wins");
  await user.button("Reset options").click();
  await user.button("Play").click();
  await expect(user.moves).toContainText("d1 j9");
});

test("long work shows progress and can be stopped", async ({ page, user }) => {
  await user.openWork('extends "chess"', { options: { repeats: "2" } });
  await user.button("Compare").click();
  await page.getByLabel("Under each, play").selectOption("50,000 random games");
  const bar = page.getByRole("progressbar", { name: "Playing both variants" });
  await expect(bar).toHaveAttribute("max", "100000");
  await user.stop("Playing both variants");
  await expect(page.getByText("Playing both variants: stopped.")).toBeVisible();
});
