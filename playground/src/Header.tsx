import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog } from "./parts/Dialog";
import { download } from "./work/download";
import { linkTo } from "./work/link";
import { attempt } from "./work/storage";
import type { Change, Work } from "./work/work";

const THEME = "gridrule/theme";

interface Props {
  work?: Work;
  change: Change;
  browse: () => void;
}

export function Header({ work, change, browse }: Props): JSX.Element {
  const [link, setLink] = useState("");
  return (
    <header>
      <h1>gridrule</h1>
      {work && (
        <input
          class="name"
          aria-label="Name"
          value={work.name}
          onInput={(event) => change({ name: event.currentTarget.value })}
        />
      )}
      <nav>
        <button onClick={browse}>Open</button>
        {work && <button onClick={() => download(`${work.name}.rules`, work.rules)}>Save</button>}
        {work && <button onClick={() => void linkTo(work).then(setLink)}>Share</button>}
        <ThemeSwitch />
      </nav>
      {link && <Share link={link} close={() => setLink("")} />}
    </header>
  );
}

function Share({ link, close }: { link: string; close: () => void }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  // Without a clipboard, the link is still there to select.
  const copy = (): void =>
    void attempt(() =>
      navigator.clipboard.writeText(link).then(
        () => setCopied(true),
        () => undefined,
      ),
    );
  return (
    <Dialog title="Share" close={close}>
      <p>This link holds the rules, options, input and moves. Nothing is sent to a server.</p>
      <div class="row">
        <input
          class="grows"
          aria-label="Link"
          readOnly
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button class="primary" onClick={copy}>
          {isCopied ? "Copied" : "Copy"}
        </button>
      </div>
    </Dialog>
  );
}

function ThemeSwitch(): JSX.Element {
  const [chosen, setChosen] = useState(() => attempt(() => localStorage.getItem(THEME)));
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useEffect(() => {
    if (!chosen) return;
    document.documentElement.dataset.theme = chosen;
    attempt(() => localStorage.setItem(THEME, chosen));
  }, [chosen]);
  const other = isDark ? "light" : "dark";
  return (
    <button
      aria-label={`Use ${other} colours`}
      title={`Use ${other} colours`}
      onClick={() => setChosen(other)}
    >
      ◐
    </button>
  );
}
