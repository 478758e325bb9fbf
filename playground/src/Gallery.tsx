// The built-in files, and the work that this browser has stored.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import starter from "../../src/cli/authoring/starter.rules?raw";
import { useAnswer } from "./core/useAnswer";
import { Dialog } from "./parts/Dialog";
import { allSaved, remove, type Saved } from "./work/storage";
import { blank, type Work } from "./work/work";

const STARTER_INPUT = "3 4\n#..#\n...#\n.#..\n";

interface Props {
  openKey?: string;
  openExample: (name: string) => void;
  openSaved: (saved: Saved) => void;
  openNew: (work: Work) => void;
  close: () => void;
}

export function Gallery({ openKey, openExample, openSaved, openNew, close }: Props): JSX.Element {
  const [words, setWords] = useState("");
  const [saved, setSaved] = useState(allSaved);
  const files = useAnswer("gallery", { words }).latest?.answer;
  const headings = [...new Set(files?.map((file) => file.heading))];
  const own = saved.filter(({ work }) =>
    work.name.toLowerCase().includes(words.trim().toLowerCase()),
  );
  const leaving = (open: () => void) => (): void => {
    close();
    open();
  };
  const discard = ({ key, work }: Saved): void => {
    if (!confirm(`Delete your work "${work.name}"?`)) return;
    remove(key);
    setSaved(allSaved());
  };
  return (
    <Dialog title="Open" close={close} isWide>
      <div class="row">
        <input
          class="grows"
          type="search"
          aria-label="Search"
          placeholder="Search by name, number or title"
          autofocus
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
        <button onClick={leaving(() => openNew(blank("untitled", starter, STARTER_INPUT)))}>
          New file
        </button>
      </div>
      <div class="gallery">
        {own.length > 0 && (
          <section aria-label="Your work">
            <h3>Your work</h3>
            <ul>
              {own.map((one) => (
                <li key={one.key}>
                  <button class="card" onClick={leaving(() => openSaved(one))}>
                    <b>{one.work.name}</b>
                    <span>
                      {one.key === openKey ? "Open now" : new Date(one.savedAt).toLocaleString()}
                    </span>
                  </button>
                  {one.key !== openKey && (
                    <button
                      class="delete"
                      aria-label={`Delete ${one.work.name}`}
                      onClick={() => discard(one)}
                    >
                      ×
                    </button>
                  )}
                </li>
              ))}
            </ul>
          </section>
        )}
        {headings.map((heading) => (
          <section key={heading} aria-label={heading}>
            <h3>{heading}</h3>
            <ul>
              {files
                ?.filter((file) => file.heading === heading)
                .map(({ name, summary }) => (
                  <li key={name}>
                    <button
                      class="card"
                      data-example={name}
                      onClick={leaving(() => openExample(name))}
                    >
                      <b>{name}</b>
                      <span>{summary}</span>
                    </button>
                  </li>
                ))}
            </ul>
          </section>
        ))}
        {files?.length === 0 && <p class="quiet">No built-in file mentions that.</p>}
      </div>
    </Dialog>
  );
}
