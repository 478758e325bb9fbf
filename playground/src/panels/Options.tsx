import type { JSX } from "preact";
import type { Control } from "../core/protocol";
import type { Change } from "../work/work";

interface Props {
  controls: Control[];
  values: Record<string, string>;
  change: Change;
}

export function Options({ controls, values, change }: Props): JSX.Element | null {
  if (controls.length === 0) return null;
  const given = new Map(Object.entries(values));
  return (
    <div class="options" role="group" aria-label="Options">
      {controls.map((control) => (
        <label
          key={control.name}
          class={given.has(control.name) ? "changed" : ""}
          title={control.doc}
        >
          {control.name}
          <Field
            control={control}
            value={given.get(control.name) ?? control.value}
            set={(value) => change({ options: { ...values, [control.name]: value } })}
          />
        </label>
      ))}
      {given.size > 0 && <button onClick={() => change({ options: {} })}>Reset options</button>}
    </div>
  );
}

function Field({
  control,
  value,
  set,
}: {
  control: Control;
  value: string;
  set: (value: string) => void;
}): JSX.Element {
  const { kind, choices, range, doc } = control;
  if (kind === "switch") {
    return (
      <input
        type="checkbox"
        aria-description={doc}
        checked={value === "true"}
        onChange={(event) => set(String(event.currentTarget.checked))}
      />
    );
  }
  if (choices) {
    return (
      <select
        aria-description={doc}
        value={value}
        onChange={(event) => set(event.currentTarget.value)}
      >
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const common = {
    "aria-description": doc,
    value,
    onInput: (event: { currentTarget: HTMLInputElement }) => set(event.currentTarget.value),
  };
  return kind === "number" ? (
    <input type="number" min={range?.[0]} max={range?.[1]} {...common} />
  ) : (
    <input type="text" {...common} />
  );
}
