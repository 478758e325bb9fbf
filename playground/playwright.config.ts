import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The tests use the built site. With no `chromium` on the PATH, Playwright looks for its own.
const chromium = process.env.PATH?.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
const address = "http://127.0.0.1:4179/under/a/path/";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: address,
    actionTimeout: 60_000,
    launchOptions: { executablePath: chromium, args: quiet },
  },
  webServer: {
    command: "npx vite preview --host 127.0.0.1 --port 4179 --base /under/a/path/",
    url: address,
  },
});
