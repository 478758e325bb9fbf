// Gives each question a worker of its own, so that no work can hold up the page or other work.

import address from "./gridrule.wasm?url";
import type { Answer, Ask, News, Progress, Question, Reply } from "./protocol";

/** A worker whose answer is no longer wanted is kept if it ends this soon. */
const GRACE_MILLISECONDS = 200;
const IDLE_WORKERS = 4;

const idle: Worker[] = [];
// Some static hosts give WebAssembly the wrong type, which a streaming compile would refuse.
const module = fetch(address).then(async (response) =>
  WebAssembly.compile(await response.arrayBuffer()),
);

function failure(error: unknown): Reply<never> {
  const message = "I cannot start gridrule in this browser";
  return {
    problem: { message, drawn: `error: ${message}\n  ${String(error)}\n  help: reload the page` },
  };
}

/** JSON writes half an emoji as an escape that the core would refuse. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}

/** After `signal` is raised, it never answers. */
export function ask<A extends Ask>(
  what: A,
  question: Question<A>,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Reply<Answer<A>>> {
  return new Promise((resolve) => {
    const start = (compiled: WebAssembly.Module): void => {
      if (signal?.aborted) return;
      const worker =
        idle.pop() ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      let ending: number | undefined;
      const abandon = (): void => {
        ending = window.setTimeout(() => worker.terminate(), GRACE_MILLISECONDS);
      };
      signal?.addEventListener("abort", abandon);
      worker.onerror = (event): void => resolve(failure(event.message));
      worker.onmessage = ({ data }: MessageEvent<News>): void => {
        if ("progress" in data) {
          if (!signal?.aborted) onProgress?.(data.progress);
          return;
        }
        clearTimeout(ending);
        signal?.removeEventListener("abort", abandon);
        if (data.isSpent || idle.length === IDLE_WORKERS) worker.terminate();
        else idle.push(worker);
        if (!signal?.aborted) resolve(data.reply as Reply<Answer<A>>);
      };
      worker.postMessage([compiled, JSON.stringify({ ask: what, ...question }, wellFormed)]);
    };
    module.then(start, (error: unknown) => resolve(failure(error)));
  });
}

export function anySeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
