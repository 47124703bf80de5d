// Keeps the browser's copy of the open project a moment behind the core's.
import { call } from "../core/editor";
import { engine } from "../core/engine";
import { toProblem } from "../core/instance";
import { saveProject } from "../host/database";
import { getState, setState } from "./store";

const DELAY_MILLISECONDS = 250;

let timer: number | undefined;
let writing: Promise<void> = Promise.resolve();
let lastSaved = 0;

/** Starts on a project whose stored copy dates from `saved`. */
export function trackSaves(saved: number): void {
  lastSaved = saved;
  setState({ saving: false, saveError: undefined });
}

/** Returns the way to carry on with this project after another has been open. */
export function pauseSaves(): () => void {
  const saved = lastSaved;
  const failed = getState().saveError !== undefined;
  return () => {
    trackSaves(saved);
    if (failed) saveSoon();
  };
}

async function write(): Promise<void> {
  const { project: id, outline } = getState();
  const saved = Math.max(Date.now(), lastSaved + 1);
  try {
    const project = { id, name: outline.name, saved, ...call("project_files", {}) };
    await saveProject(project, lastSaved, engine.files);
    lastSaved = saved;
    setState({ saving: timer !== undefined, saveError: undefined });
  } catch (error) {
    setState({ saving: false, saveError: toProblem(error).message });
  }
}

export function saveSoon(): void {
  if (getState().scratch) return;
  setState({ saving: true });
  timer ??= window.setTimeout(saveNow, DELAY_MILLISECONDS);
}

/** Resolves when every edit so far has been written, or has failed to be. */
export function saveNow(): Promise<void> {
  if (timer !== undefined) {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(write);
  }
  return writing;
}

document.addEventListener("visibilitychange", saveNow);
addEventListener("beforeunload", (event) => {
  // Leaving a box commits what was typed in it.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  saveNow();
  const { saving, saveError } = getState();
  if (saving || saveError) event.preventDefault();
});
