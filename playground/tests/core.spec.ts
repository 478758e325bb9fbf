// The WebAssembly module by itself. It has 32-bit words and no threads, unlike the command.

import { expect, test } from "@playwright/test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Answer, Ask, Question, Reply } from "../src/core/protocol";

let reply = "";
const page = {
  reply: (start: number, length: number) =>
    (reply = Buffer.from(core.memory.buffer, start, length).toString()),
  progress: () => undefined,
  milliseconds: () => performance.now(),
};
const module = new WebAssembly.Module(readFileSync("src/core/gridrule.wasm"));
const core = new WebAssembly.Instance(module, { page }).exports as {
  memory: WebAssembly.Memory;
  reserve: (length: number) => number;
  ask: () => void;
};

function ask<A extends Ask>(what: A, question: Question<A>): Answer<A> {
  const bytes = Buffer.from(JSON.stringify({ ask: what, ...question }));
  const start = core.reserve(bytes.length);
  new Uint8Array(core.memory.buffer).set(bytes, start);
  core.ask();
  const { value, problem } = JSON.parse(reply) as Reply<Answer<A>>;
  if (problem) throw new Error(`${what}: ${problem.drawn}`);
  return value;
}

test("every built-in file passes its tests, answers its example and can be played", () => {
  const faults = ask("gallery", { words: "" }).flatMap(({ name }) => {
    try {
      tryExample(name);
      return [];
    } catch (error) {
      return `${name}: ${String(error)}`;
    }
  });
  expect(faults).toEqual([]);
});

function tryExample(name: string): void {
  const { rules, input } = ask("example", { name });
  const given = { rules, options: {} };
  const { isGame, isPuzzle } = ask("describe", { rules });
  expect(isGame || isPuzzle).toBe(true);
  expect(ask("test", { rules }).filter((own) => !own.hasPassed)).toEqual([]);
  if (isPuzzle) {
    const { output, problems } = ask("run", { ...given, input });
    expect([output === "", problems]).toEqual([false, []]);
    const { parts, grids } = ask("grids", { ...given, input });
    expect(ask("run", { ...given, input: parts.join("") }).output).toBe(output);
    const cells = grids.flatMap(({ first, board }) =>
      board.cells.map(({ index }) => parts[first + 2 * index] ?? ""),
    );
    expect(cells.filter((cell) => !/^\S+$/.test(cell))).toEqual([]);
  }
  const moves: string[] = [];
  while (isGame && moves.length < 3) {
    const thought = ask("think", { ...given, moves, seed: 1, milliseconds: 10 });
    if (!thought) break;
    const { choice } = ask("position", { ...given, moves, picks: thought.cells });
    expect(choice.buttons.map(({ move }) => move)).toContain(thought.move);
    moves.push(thought.move);
  }
}

test("the whole site is under 2 MB compressed", () => {
  const paths = readdirSync("dist", { recursive: true, encoding: "utf8" }).map(
    (name) => `dist/${name}`,
  );
  const sizes = paths
    .filter((path) => statSync(path).isFile())
    .map((path) => gzipSync(readFileSync(path)).length);
  expect(sizes.reduce((total, size) => total + size)).toBeLessThan(2_000_000);
});
