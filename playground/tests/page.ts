// The page, as a user works it.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { deflateSync } from "node:zlib";

export function link(work: object): string {
  return `#work=${deflateSync(JSON.stringify({ version: 1, ...work })).toString("base64url")}`;
}

export class User {
  constructor(readonly page: Page) {}

  /** On a busy machine, other work may show a button of its own for a moment. */
  async stop(doing: string): Promise<void> {
    const status = this.page.getByRole("status").filter({ hasText: doing });
    await status.getByRole("button", { name: "Stop" }).click();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Rules" });
  }

  get state(): Locator {
    return this.page.locator(".state");
  }

  get moves(): Locator {
    return this.page.getByLabel("Moves", { exact: true });
  }

  get answer(): Locator {
    return this.page.getByLabel("Answer", { exact: true });
  }

  get input(): Locator {
    return this.page.getByRole("textbox", { name: "Input" });
  }

  cell(name: string): Locator {
    return this.page.locator(`[data-cell="${name}"]`);
  }

  async settled(): Promise<void> {
    await expect(this.page.locator(".play")).toHaveAttribute("aria-busy", "false");
  }

  /** Clicks each cell in turn. */
  async click(names: string): Promise<void> {
    for (const name of names.split(" ")) {
      await this.settled();
      await this.cell(name).click();
    }
    await this.settled();
  }

  async legal(): Promise<string> {
    await this.settled();
    const names = await this.page
      .locator(".cell.legal")
      .evaluateAll((cells) => cells.map((cell) => cell.dataset.cell));
    return names.sort().join(" ");
  }

  async openExample(name: string): Promise<void> {
    await this.button("Open").click();
    await this.page.locator(`[data-example="${name}"]`).click();
    await expect(this.page.getByLabel("Name", { exact: true })).toHaveValue(name);
  }

  /** Opens rules that only people play. */
  async openWork(rules: string, more: object = {}): Promise<void> {
    await this.page.goto(link({ rules, computer: [], ...more }));
    await expect(this.page).not.toHaveURL(/#/);
  }
}

/** Every test also fails if the page throws, or asks another host for anything. */
export const test = base.extend<{ user: User }>({
  user: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    context.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(baseURL ?? ""))
        faults.push(request.url());
    });
    await use(new User(page));
    expect(faults).toEqual([]);
  },
});
