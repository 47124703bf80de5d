// Commands that write to the local warehouse.
import { ask, engine } from "../core/engine";
import { saveFiles } from "../host/database";
import { getState, inform, report, setState } from "./store";

async function storeWarehouse(project: string, paths: string[]): Promise<void> {
  setState((state) => ({
    rowsVersion: state.rowsVersion + 1,
    warehouseVersion: state.warehouseVersion + 1,
  }));
  if (getState().scratch) return;
  await saveFiles(project, paths, engine.files).catch((error: unknown) =>
    report(`The local tables could not be saved, so a reload will lose this change. ${error}`),
  );
}

export async function runPipeline(): Promise<void> {
  const { project, pipeline, running } = getState();
  if (!pipeline || running) return;
  const controller = new AbortController();
  setState({ running: controller, dockTab: "runs" });
  try {
    const run = await ask("run", { pipeline }, { signal: controller.signal });
    await storeWarehouse(project, run.written);
    if (getState().project !== project) return;
    const logged = { ...run, pipeline, finished: Date.now() };
    setState((state) => ({ runs: [logged, ...state.runs] }));
  } catch (error) {
    if (controller.signal.aborted) inform("The run was cancelled. Nothing was written.");
    else report(error);
  } finally {
    setState({ running: undefined });
  }
}

export async function dropStoredTable(name: string): Promise<void> {
  const { project } = getState();
  const { removed } = await ask("drop_stored_table", { name });
  for (const path of removed) engine.files.delete(path);
  await storeWarehouse(project, removed);
}
