import type { JSX } from "preact";
import { useAnswer } from "../core/useAnswer";
import { Status, Trouble } from "../parts/Status";

export function Tests({ rules }: { rules: string }): JSX.Element {
  const tested = useAnswer("test", { rules });
  const results = tested.latest?.answer;
  const failed = results?.filter(({ hasPassed }) => !hasPassed).length ?? 0;
  return (
    <>
      <Status job={tested} doing="Running the tests" />
      {results?.length === 0 && (
        <p class="quiet">
          This file has no tests. Add one, such as{" "}
          <code>{'test "small" { input "2"; expect output "4" }'}</code>.
        </p>
      )}
      {results && results.length > 0 && (
        <div class={tested.fresh ? "panel" : "panel stale"}>
          <h2 aria-live="polite">
            {results.length - failed} passed, {failed} failed
          </h2>
          <ul class="tests">
            {results.map(({ name, hasPassed, problems, details }) => (
              <li key={name} class="panel">
                <p>
                  <b class={hasPassed ? "passed" : "failed"}>
                    {hasPassed ? "✓ passed" : "✗ failed"}
                  </b>{" "}
                  {name}
                </p>
                {problems.map((problem) => (
                  <Trouble problem={problem} />
                ))}
                {details && <pre class="output">{details}</pre>}
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
