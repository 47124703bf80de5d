// One run or export with another set or single values. The project stays as it is.
import { type ReactNode, useState } from "react";
import { call } from "../core/editor";
import { CoreError } from "../core/instance";
import { NO_SET } from "../shell/SetMenu";
import { exportSql } from "../state/projects";
import { runPipeline } from "../state/runs";
import { useStore } from "../state/store";
import { Labelled } from "../ui/controls";
import { capitalise } from "../ui/format";
import { Form, TextBox, useSubmission } from "./form";
import { Modal } from "./Modal";
import { valueIn } from "./values";

export default function ValuesDialog({ action }: { action: "run" | "export" }): ReactNode {
  const outline = useStore((state) => state.outline);
  const current = useStore((state) => state.pipeline);
  const [set, choose] = useState(outline.set);
  const [typed, setTyped] = useState(new Map<string, string>());
  const { problem, submit, forget } = useSubmission();
  const chosen = outline.sets.find(({ name }) => name === set);
  const pipelines = outline.pipelines.filter(({ id }) => action === "export" || id === current);
  const declared = [outline, ...pipelines].flatMap(({ parameters }) => parameters);
  const parameters = new Map(declared.map((each) => [each.name.toLowerCase(), each]));

  const start = async (): Promise<void> => {
    const choice = { set, values: Object.fromEntries([...typed].filter(([, text]) => text)) };
    // A mistyped value is caught while it can still be corrected.
    const refusal = call("check", choice).problems.find(
      (found) => found.class === "INVALID_PARAMETER" && !found.gem,
    );
    if (refusal) throw new CoreError(refusal);
    if (action === "export") await exportSql(choice);
    else runPipeline(choice);
  };
  return (
    <Modal
      title={`${capitalise(action)} with other values`}
      description={`These apply to this ${action} only. An empty box keeps the value shown in it.`}
    >
      <Form
        action={capitalise(action)}
        problem={problem}
        onChange={forget}
        onSubmit={() => submit(start)}
      >
        {outline.sets.length > 0 && (
          <Labelled label="Set">
            {(id) => (
              <select
                id={id}
                className="input"
                value={set}
                onChange={(event) => choose(event.target.value)}
              >
                <option value="">{NO_SET}</option>
                {outline.sets.map(({ name }) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            )}
          </Labelled>
        )}
        <div className="cards">
          {[...parameters.values()].map(({ name, type, value }) => {
            const inSet = valueIn(chosen, name);
            return (
              <Labelled key={name} label={name} help={type}>
                {(id) => (
                  <TextBox
                    id={id}
                    placeholder={(inSet === undefined ? value : inSet) ?? "NULL"}
                    value={typed.get(name)}
                    onChange={(text) => setTyped(new Map(typed).set(name, text))}
                  />
                )}
              </Labelled>
            );
          })}
        </div>
      </Form>
    </Modal>
  );
}
