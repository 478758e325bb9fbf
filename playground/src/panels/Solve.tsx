import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { anySeed } from "../core/ask";
import type { Rules } from "../core/protocol";
import { useAnswer, useTask } from "../core/useAnswer";
import { Status, Trouble } from "../parts/Status";
import { download } from "../work/download";
import type { Change } from "../work/work";
import { Paint } from "./Paint";
import { Trace } from "./Trace";

const TYPING_MILLISECONDS = 150;
/** Tracing is slow, so a longer input is traced only on request. */
const TRACED_CHARACTERS = 10_000;

interface Props {
  rules: Rules;
  input: string;
  change: Change;
}

export function Solve({ rules, input, change }: Props): JSX.Element {
  const [isPainting, setPainting] = useState(false);
  const [wantsTrace, setWantsTrace] = useState(false);
  const [replaced, setReplaced] = useState<string[]>([]);
  const answered = useAnswer("run", { ...rules, input }, TYPING_MILLISECONDS);
  const [generating, generate] = useTask("generate", (text) => {
    setReplaced([...replaced, input]);
    change({ input: text });
  });
  const [exporting, exportRules] = useTask("export", (text) => download("main.cpp", text));
  const { question, answer } = answered.latest ?? {};
  const isTraced = wantsTrace || (question?.input.length ?? 0) <= TRACED_CHARACTERS;

  const putBack = (): void => {
    change({ input: replaced.at(-1) ?? input });
    setReplaced(replaced.slice(0, -1));
  };

  return (
    <div class="solve">
      <div class="row">
        <h2 class="grows">Input</h2>
        {replaced.length > 0 && <button onClick={putBack}>Undo</button>}
        <button aria-pressed={isPainting} onClick={() => setPainting(!isPainting)}>
          Paint
        </button>
        <button onClick={() => generate({ ...rules, seed: anySeed(), isLargest: false })}>
          Generate
        </button>
        <button onClick={() => generate({ ...rules, seed: anySeed(), isLargest: true })}>
          Largest
        </button>
      </div>
      <Status job={generating} doing="Making an input" />
      {isPainting ? (
        <Paint rules={rules} input={input} change={change} />
      ) : (
        <textarea
          aria-label="Input"
          placeholder="Paste the judge's input"
          rows={7}
          wrap="off"
          spellcheck={false}
          value={input}
          onInput={(event) => change({ input: event.currentTarget.value })}
        />
      )}
      <div class="row">
        <h2 class="grows">Answer</h2>
        <button onClick={() => exportRules(rules)}>Download C++</button>
      </div>
      <Status job={exporting} doing="Writing C++" />
      <Status job={answered} doing="Running" />
      {question && answer && (
        <div class={answered.fresh ? "panel" : "panel stale"}>
          {(answer.output || !answer.hasFailed) && (
            <pre class="output" aria-label="Answer" tabIndex={0}>
              {answer.output}
            </pre>
          )}
          {answer.isCut && <p class="quiet">Only the start of the answer is shown.</p>}
          {answer.problems.map((problem) => (
            <Trouble problem={problem} />
          ))}
          {!answer.hasFailed &&
            (isTraced ? (
              <Trace question={question} />
            ) : (
              <p>
                <button onClick={() => setWantsTrace(true)}>Show what gave it</button>
              </p>
            ))}
        </div>
      )}
    </div>
  );
}
