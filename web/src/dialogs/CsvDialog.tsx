// Shows what the core makes of a CSV file, before it joins the project as a seed or a sample.
import type { Problem } from "@core/commands";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { ask, engine } from "../core/engine";
import { type Result, toProblem } from "../core/instance";
import { RowsBox } from "../dock/Grid";
import { Working } from "../dock/states";
import { blobPath, chooseFiles } from "../host/files";
import { applyEdit } from "../state/edits";
import {
  type CsvImport,
  closeDialog,
  getState,
  openDialog,
  select,
  setState,
} from "../state/store";
import { Button, Labelled, Segmented } from "../ui/controls";
import { plural } from "../ui/format";
import { Messages } from "../ui/Message";
import { Modal } from "./Modal";

type Coverage = "complete" | "partial";

/** Asks for a file: a seed, or with `table` (which may be empty) that table's sample. */
export function chooseCsv(table?: string): void {
  chooseFiles(".csv,.txt", ([file]) => file && openDialog({ kind: "csv", file, table }));
}

interface CoverageProps {
  value: Coverage;
  onChange: (value: Coverage) => void;
}

export function SampleCoverage({ value, onChange }: CoverageProps): ReactNode {
  return (
    <div className="field">
      <span className="field-label">The file holds</span>
      <Segmented
        label="The file holds"
        value={value}
        onChange={onChange}
        options={[
          { value: "partial", label: "Some of its rows" },
          { value: "complete", label: "All of its rows" },
        ]}
      />
    </div>
  );
}

interface Inspection {
  found?: Result<"inspect_csv"> & { blob: string };
  problem?: Problem;
  /** The schema that this inspection was of. */
  of?: string;
}

/** Infers the file's schema, or checks every row against the one given. */
function useInspection(file: File, schema: string | undefined): Inspection {
  const [blob, setBlob] = useState<string>();
  const [inspection, setInspection] = useState<Inspection>({});
  useEffect(() => {
    const load = async (): Promise<void> => {
      // A copy, since the file on disk may change or go away.
      const bytes = await file.arrayBuffer();
      const path = await blobPath(bytes);
      engine.addFile(path, new Blob([bytes]));
      setBlob(path);
    };
    load().catch((error: unknown) => setInspection({ problem: toProblem(error) }));
  }, [file]);
  useEffect(() => {
    if (!blob) return;
    const controller = new AbortController();
    const { signal } = controller;
    ask("inspect_csv", { file_name: file.name, blob, schema }, { signal }).then(
      (found) => signal.aborted || setInspection({ found: { ...found, blob }, of: schema }),
      (error: unknown) =>
        signal.aborted ||
        setInspection(({ found }) => ({ found, problem: toProblem(error), of: schema })),
    );
    return () => controller.abort();
  }, [file, blob, schema]);
  return inspection;
}

export function CsvDialog({ file, table, at }: CsvImport): ReactNode {
  const [use, setUse] = useState<"seed" | "sample">(table === undefined ? "seed" : "sample");
  // A table that was downloaded from here is in a file that bears its name.
  const [name, setName] = useState(table || (file.name.match(/^(\w+\.\w+\.\w+)\.csv$/)?.[1] ?? ""));
  const [coverage, setCoverage] = useState<Coverage>("partial");
  const [schema, setSchema] = useState<string>();
  const [refusal, setRefusal] = useState<Problem>();
  const { found, problem, of } = useInspection(file, schema);
  const ready = found && !problem && of === schema;

  const add = (event: FormEvent): void => {
    event.preventDefault();
    if (!ready) return;
    const before = getState();
    // A new sample for a table that the project already has needs no new gem.
    const pipeline = table ? undefined : before.pipeline;
    const sample = use === "sample" ? { as: name, rows: coverage } : {};
    const source = { file_name: file.name, blob: found.blob, schema: found.schema };
    try {
      applyEdit("add_table", { ...source, ...sample, pipeline, ...at });
    } catch (error) {
      setRefusal(toProblem(error));
      return;
    }
    closeDialog();
    const known = new Set(before.view.gems.map(({ id }) => id));
    const added = getState().view.gems.find(({ id }) => !known.has(id));
    if (added) select([added.id]);
    setState({ dockTab: "data", mode: "visual" });
  };

  const notes = (found?.notes ?? []).map((message) => ({ severity: "info" as const, message }));
  const description = found
    ? `${plural(found.rows.total, "row")} and ${plural(found.rows.columns.length, "column")}, with types checked against every row.`
    : "The file stays on this machine.";
  return (
    <Modal wide title={`Add ${file.name}`} description={description}>
      <form className="stack" onSubmit={add}>
        <div className="form-row">
          <div className="field">
            <span className="field-label">Use it as</span>
            <Segmented
              label="Use it as"
              value={use}
              onChange={setUse}
              options={[
                { value: "seed", label: "A seed" },
                { value: "sample", label: "A table's sample" },
              ]}
            />
          </div>
          {use === "seed" ? (
            <p className="field-help">
              A seed is part of the project: its rows are exported and shared with it.
            </p>
          ) : (
            <>
              <Labelled label="Warehouse table">
                {(id) => (
                  <input
                    id={id}
                    className="input"
                    required
                    autoComplete="off"
                    spellCheck={false}
                    placeholder="catalog.schema.table"
                    value={name}
                    onChange={(event) => setName(event.target.value)}
                  />
                )}
              </Labelled>
              <SampleCoverage value={coverage} onChange={setCoverage} />
            </>
          )}
        </div>
        {!found && !problem && <Working label="Reading the file…" />}
        {found && (
          <>
            <RowsBox label="The file's rows" rows={found.rows} />
            <Labelled label="Schema" help="Change a type here and every row is checked again.">
              {(id) => (
                <textarea
                  id={id}
                  className="input mono"
                  spellCheck={false}
                  value={schema ?? found.schema}
                  onChange={(event) => setSchema(event.target.value)}
                />
              )}
            </Labelled>
          </>
        )}
        <Messages of={[problem, refusal, ...notes].filter((each) => each !== undefined)} />
        <footer>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!ready}>
            Add
          </Button>
        </footer>
      </form>
    </Modal>
  );
}
