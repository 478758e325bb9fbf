// A link keeps its work after the `#`, which a browser sends to no server.

import { read, written, type Work } from "./work";

const START = "#work=";
/** A short link can unpack to far more than a page could hold. */
const MOST_BYTES = 16 << 20;

export function isLink(hash: string): boolean {
  return hash.startsWith(START);
}

export async function linkTo(work: Work): Promise<string> {
  const packed = new Blob([written(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(START + safe, location.href).href;
}

export async function workIn(hash: string): Promise<Work> {
  const digits = hash.slice(START.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(digits), (char) => char.charCodeAt(0));
  let total = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      total += chunk.length;
      if (total > MOST_BYTES) throw new Error("too long");
      controller.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return read(await new Response(unpacked.pipeThrough(capped)).text());
}
