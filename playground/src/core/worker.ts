// Runs the core, one question at a time.

import type { News } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  ask(): void;
}

const PROGRESS_MILLISECONDS = 100;
/** WebAssembly never gives memory back. */
const KEPT_BYTES = 256 << 20;

let core: Exports | undefined;
let [answer, lastProgress] = ["", 0];

const tell = (news: News): void => postMessage(news);

const page = {
  reply(start: number, length: number): void {
    if (core)
      answer = new TextDecoder().decode(new Uint8Array(core.memory.buffer, start >>> 0, length));
  },
  progress(done: number, total: number): void {
    if (performance.now() - lastProgress < PROGRESS_MILLISECONDS) return;
    lastProgress = performance.now();
    tell({ progress: { done, total } });
  },
  milliseconds: (): number => performance.now(),
};

async function serve(module: WebAssembly.Module, question: string): Promise<void> {
  try {
    core ??= (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
    const bytes = new TextEncoder().encode(question);
    const start = core.reserve(bytes.length) >>> 0;
    new Uint8Array(core.memory.buffer).set(bytes, start);
    core.ask();
    const reply = JSON.parse(answer) as { value: unknown };
    tell({ reply, isSpent: core.memory.buffer.byteLength > KEPT_BYTES });
  } catch (error) {
    const message =
      "this needs more memory or stack than a browser gives, or has met a bug in gridrule";
    const drawn = `error: ${message}\n  ${String(error)}\n  help: try it with the \`gridrule\` command`;
    tell({ reply: { problem: { message, drawn } }, isSpent: true });
  }
}

onmessage = ({ data }: MessageEvent<[WebAssembly.Module, string]>): void => void serve(...data);
