// Builds the core as WebAssembly, and puts it where the page imports it from.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
// The stack cannot grow in WebAssembly: see src/support/stack.rs.
const STACK_BYTES = 10 << 20;
const project = join(import.meta.dirname, "..");

// Where there is no rustup, Cargo says whether the target is missing.
spawnSync("rustup", ["target", "add", TARGET], { cwd: project, stdio: "ignore" });
const cargo = `rustc --locked --lib --crate-type cdylib --no-default-features --features playground
  --target ${TARGET} --profile playground -- -C link-arg=-zstack-size=${String(STACK_BYTES)}`;
// Any arguments go to the compiler.
execFileSync("cargo", [...cargo.split(/\s+/), ...process.argv.slice(2)], {
  cwd: project,
  stdio: "inherit",
});

const target = process.env.CARGO_TARGET_DIR ?? join(project, "target");
copyFileSync(
  join(target, TARGET, "playground", "gridrule.wasm"),
  join(import.meta.dirname, "src", "core", "gridrule.wasm"),
);
