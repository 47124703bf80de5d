// SQL that becomes gems: pasted, dropped as a file, or typed as one step.
import { toProblem } from "../core/instance";
import { applyEdit, showPipeline } from "./edits";
import { getState, openDialog, report, select, selectedGem, setState } from "./store";

/** Adds the gems to a new pipeline if `name` is given, or else to the open one. Throws if refused. */
export function importSql(sql: string, name?: string): void {
  const { pipeline, view } = getState();
  const before = new Set(view.gems.map(({ id }) => id));
  const place = name === undefined ? { pipeline } : { name: name || undefined };
  const { id } = applyEdit("import_sql", { sql, ...place });
  if (id) showPipeline(id);
  const last = getState().view.gems.findLast((gem) => !before.has(gem.id));
  select(last ? [last.id] : []);
  setState((state) => ({
    mode: "visual",
    dockTab: "data",
    layoutVersion: state.layoutVersion + 1,
  }));
}

/** The editor counts a line break as one character, and so must the positions of errors. */
export const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, "\n");

/** SQL that is refused opens in a dialog, to be corrected there. */
export function importSqlOrAsk(text: string, name?: string): void {
  const sql = withPlainBreaks(text);
  try {
    importSql(sql, name);
  } catch (error) {
    openDialog({ kind: "sql", sql, name, problem: toProblem(error) });
  }
}

const EXTENSION = /\.sql$/i;

export const isSqlFile = (file: File): boolean => EXTENSION.test(file.name);

export const pipelineNameOf = (file: File): string => file.name.replace(EXTENSION, "");

export function importSqlFile(file: File): void {
  file.text().then((sql) => importSqlOrAsk(sql, pipelineNameOf(file)), report);
}

export function openSqlImport(): void {
  openDialog({ kind: "sql", sql: "", name: getState().view.gems.length > 0 ? "" : undefined });
}

/** Adds the gem for a step such as `where qty > 2` after the selected gem. Throws if refused. */
export function addStep(text: string): void {
  const state = getState();
  const pipeline = state.pipeline ?? applyEdit("add_pipeline", {}).id ?? "";
  const after = selectedGem(state)?.id;
  const { id } = applyEdit("add_step", { pipeline, text, after, output: state.output });
  if (id) select([id]);
  setState({ dockTab: "data" });
}
