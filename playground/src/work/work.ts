// What a link holds and what is stored. docs/playground.md describes the format.

export const VERSION = 1;

export interface Work {
  name: string;
  rules: string;
  /** Those that are set, written as for `--set`. */
  options: Record<string, string>;
  input: string;
  moves: string[];
  /** The players that the computer takes. If null, it is all but the first. */
  computer: string[] | null;
}

export type Change = (changes: Partial<Work>) => void;

export function blank(name: string, rules: string, input: string): Work {
  return { name, rules, options: {}, input, moves: [], computer: null };
}

export function written(work: Work, more: object = {}): string {
  return JSON.stringify({ version: VERSION, ...work, ...more });
}

const isText = (value: unknown): value is string => typeof value === "string";
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

/** Throws if it is not work of a version that this page knows. */
export function read(json: string): Work {
  const data = Object(JSON.parse(json)) as Record<string, unknown>;
  const {
    version,
    name = "untitled",
    rules,
    options = {},
    input = "",
    moves = [],
    computer = null,
  } = data;
  if (typeof version === "number" && version > VERSION) throw new NewerVersion();
  const settings = Object(options) as Record<string, string>;
  const isWhole = isText(name) && isText(rules) && isText(input) && isTexts(moves);
  if (version !== VERSION || !isWhole || !isTexts(Object.values(settings)))
    throw new Error("not work");
  const plain = (text: string): string => text.replace(/\r\n?/g, "\n");
  return {
    ...blank(name, plain(rules), plain(input)),
    options: settings,
    moves,
    computer: isTexts(computer) ? computer : null,
  };
}

export class NewerVersion extends Error {}
