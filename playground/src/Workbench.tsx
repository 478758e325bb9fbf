// The editor, and beside it what the rules do.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Place } from "./core/protocol";
import { useAnswer } from "./core/useAnswer";
import { Editor } from "./editor/Editor";
import { Compare } from "./panels/Compare";
import { Options } from "./panels/Options";
import { Play } from "./panels/Play";
import { Solve } from "./panels/Solve";
import { Tests } from "./panels/Tests";
import { Reveal, Status } from "./parts/Status";
import type { Change, Work } from "./work/work";

const TYPING_MILLISECONDS = 250;

export function Workbench({ work, change }: { work: Work; change: Change }): JSX.Element {
  const [chosen, setChosen] = useState("");
  const [revealed, setRevealed] = useState<{ place: Place }>();
  // While an edit has an error, the last rules without one stay in play.
  const described = useAnswer("describe", { rules: work.rules }, TYPING_MILLISECONDS);
  const { question, answer: about } = described.latest ?? {};
  const rules = useMemo(() => {
    const isInForce = ([name, value]: [string, string]): boolean =>
      about?.options.some((own) => own.name === name && own.value !== value) ?? false;
    return {
      rules: question?.rules ?? "",
      options: Object.fromEntries(Object.entries(work.options).filter(isInForce)),
    };
  }, [about, work.options]);

  const offered = {
    Play: about?.isGame,
    Solve: about?.isPuzzle,
    Compare: about?.isGame,
    Tests: true,
  };
  const tabs = Object.entries(offered).flatMap(([tab, isOffered]) => (isOffered ? [tab] : []));
  const tab = tabs.includes(chosen) ? chosen : tabs[0];
  // Only a narrow screen has a tab for the editor.
  const [isWriting, setWriting] = useState(false);
  const choose = (own: string): void => {
    setChosen(own);
    setWriting(false);
  };
  const reveal = (place: Place): void => {
    setWriting(true);
    setRevealed({ place });
  };

  return (
    <main class={isWriting ? "writing" : ""}>
      <Editor text={work.rules} revealed={revealed} onEdit={(text) => change({ rules: text })} />
      <nav class="tabs" aria-label="Views">
        <button class="narrow" aria-current={isWriting} onClick={() => setWriting(true)}>
          Rules
        </button>
        {tabs.map((own) => (
          <button key={own} aria-current={own === tab} onClick={() => choose(own)}>
            {own}
          </button>
        ))}
      </nav>
      <section class="result" aria-label="Result">
        <Reveal.Provider value={reveal}>
          <Status job={described} doing="Checking the rules" />
          {about && described.problem && (
            <p class="quiet">Below are the last rules that had no error.</p>
          )}
          {about && (
            <div class={described.problem ? "panel stale" : "panel"}>
              {tab !== "Tests" && (
                <Options
                  controls={about.options.filter((own) => tab !== "Solve" || !own.isInInput)}
                  values={rules.options}
                  change={change}
                />
              )}
              {tab === "Play" && <Play rules={rules} work={work} change={change} />}
              {tab === "Solve" && <Solve rules={rules} input={work.input} change={change} />}
              {tab === "Compare" && <Compare rules={rules} controls={about.options} />}
              {tab === "Tests" && <Tests rules={rules.rules} />}
            </div>
          )}
        </Reveal.Provider>
      </section>
    </main>
  );
}
