// Each piece of work has its own entry in the browser's storage, so opening one never touches another.

import { read, written, type Work } from "./work";

const WORK = "gridrule/work/";
/** Holds the key of the work that is open, or the name of an example that is unchanged. */
const OPEN = "gridrule/open";

export interface Saved {
  key: string;
  work: Work;
  savedAt: number;
}

/** A browser may refuse storage altogether, or be out of room. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The latest comes first. An entry of a newer version is left alone. */
export function allSaved(): Saved[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const entry = (key: string): Saved => {
    const json = localStorage.getItem(key) ?? "";
    return {
      key,
      work: read(json),
      savedAt: Number((JSON.parse(json) as { savedAt: unknown }).savedAt) || 0,
    };
  };
  const all = keys
    .filter((key) => key.startsWith(WORK))
    .flatMap((key) => attempt(() => entry(key)) ?? []);
  return all.sort((one, other) => other.savedAt - one.savedAt);
}

export function remove(key: string): void {
  localStorage.removeItem(key);
}

/** What this tab had open, or else what any tab had last. */
export function lastOpened(): string | undefined {
  return attempt(() => sessionStorage.getItem(OPEN) ?? localStorage.getItem(OPEN)) ?? undefined;
}

export function noteOpened(keyOrExample: string): void {
  attempt(() => {
    sessionStorage.setItem(OPEN, keyOrExample);
    localStorage.setItem(OPEN, keyOrExample);
  });
}

/** Where one piece of work is saved. It takes an entry when it is first saved. */
export class Slot {
  private stored?: string | null;

  constructor(public key?: string) {
    if (key) this.stored = attempt(() => localStorage.getItem(key));
  }

  /** Gives false if the browser refuses. */
  save(work: Work): boolean {
    const store = (): boolean => {
      // If another tab has changed the entry, both versions are kept.
      if (!this.key || localStorage.getItem(this.key) !== this.stored) {
        this.key = WORK + Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
        this.stored = null;
      }
      const json = written(work, { savedAt: Date.now() });
      localStorage.setItem(this.key, json);
      this.stored = json;
      noteOpened(this.key);
      return true;
    };
    return attempt(store) ?? false;
  }
}
