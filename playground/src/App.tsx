// Keeps the work that is open: where it comes from, and where it is saved.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./core/ask";
import { Gallery } from "./Gallery";
import { Header } from "./Header";
import { isLink, workIn } from "./work/link";
import { allSaved, lastOpened, noteOpened, Slot, type Saved } from "./work/storage";
import { blank, NewerVersion, written, type Change, type Work } from "./work/work";
import { Workbench } from "./Workbench";

const FIRST_EXAMPLE = "othello";
const UNSAVED =
  "This browser cannot store your work: the input is very long, or storage is full or off. Use Save or Share to keep it.";

interface Open {
  work: Work;
  slot: Slot;
  /** Differs for each piece of work that is opened. */
  turn: number;
  isUnsaved: boolean;
}

export function App(): JSX.Element {
  // Two changes may come before the page is drawn again, so the truth is not kept in state.
  const current = useRef<Open | undefined>(undefined);
  // An example takes a moment to load, and must not replace what has been chosen since.
  const opening = useRef<AbortController | undefined>(undefined);
  const [open, setOpen] = useState<Open>();
  const [notice, setNotice] = useState("");
  const [isBrowsing, setBrowsing] = useState(false);

  const show = (work: Work, slot: Slot): boolean => {
    if (current.current?.isUnsaved && !confirm("Your work is not stored, and will be lost. Go on?"))
      return false;
    opening.current?.abort();
    current.current = { work, slot, turn: (current.current?.turn ?? 0) + 1, isUnsaved: false };
    setOpen(current.current);
    return true;
  };
  const change: Change = (changes) => {
    if (!current.current) return;
    const work = { ...current.current.work, ...changes };
    current.current = { ...current.current, work, isUnsaved: !current.current.slot.save(work) };
    setOpen(current.current);
  };
  const openSaved = ({ key, work }: Saved): void => {
    if (show(work, new Slot(key))) noteOpened(key);
  };
  const openNew = (work: Work): void => {
    const same = allSaved().find((saved) => written(saved.work) === written(work));
    if (same) openSaved(same);
    else if (show(work, new Slot())) change({});
  };
  const openExample = async (name: string): Promise<void> => {
    opening.current?.abort();
    opening.current = new AbortController();
    const { value, problem } = await ask("example", { name }, opening.current.signal);
    if (problem && name === FIRST_EXAMPLE) setNotice(problem.drawn);
    else if (problem) await openExample(FIRST_EXAMPLE);
    else if (show(blank(name, value.rules, value.input), new Slot())) noteOpened(name);
  };
  const followAddress = async (): Promise<void> => {
    if (isLink(location.hash)) {
      try {
        openNew(await workIn(location.hash));
        // From now on, a reload brings back the edits and not the link.
        history.replaceState(null, "", location.pathname + location.search);
      } catch (error) {
        const isNewer = error instanceof NewerVersion;
        setNotice(
          isNewer
            ? "This link needs a newer playground."
            : "I cannot read this link. It may have been cut short.",
        );
      }
    }
    if (current.current) return;
    const last = lastOpened() ?? FIRST_EXAMPLE;
    const saved = allSaved().find(({ key }) => key === last);
    if (saved) openSaved(saved);
    else await openExample(last);
  };

  useEffect(() => {
    void followAddress();
    addEventListener("hashchange", () => void followAddress());
    addEventListener("beforeunload", (event) => {
      if (current.current?.isUnsaved) event.preventDefault();
    });
  }, []);

  return (
    <>
      <Header work={open?.work} change={change} browse={() => setBrowsing(true)} />
      {open?.isUnsaved && (
        <p class="notice" role="alert">
          {UNSAVED}
        </p>
      )}
      {notice && (
        <p class="notice" role="alert">
          {notice} <button onClick={() => setNotice("")}>Dismiss</button>
        </p>
      )}
      {open ? (
        <Workbench key={open.turn} work={open.work} change={change} />
      ) : (
        <p class="loading">Loading…</p>
      )}
      {isBrowsing && (
        <Gallery
          openKey={open?.slot.key}
          openExample={(name) => void openExample(name)}
          openSaved={openSaved}
          openNew={openNew}
          close={() => setBrowsing(false)}
        />
      )}
    </>
  );
}
