// Keyboard shortcuts. Each is one record, so that menus and help can list them too.
import { edit, removeSelection } from "./edits";
import { runPipeline } from "./runs";
import { getState, select } from "./store";

interface Shortcut {
  keys: string[];
  /** True if it acts on the selection, and so must not fire from the panels around the canvas. */
  onCanvas?: boolean;
  perform: () => void;
}

export const MODIFIER: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

const SHORTCUTS: Shortcut[] = [
  { keys: ["mod+z"], perform: () => getState().outline.undo && edit("undo", {}) },
  { keys: ["mod+shift+z", "mod+y"], perform: () => getState().outline.redo && edit("redo", {}) },
  { keys: ["mod+enter"], perform: runPipeline },
  { keys: ["delete", "backspace"], onCanvas: true, perform: removeSelection },
  { keys: ["mod+a"], onCanvas: true, perform: () => select(getState().view.gems.map((g) => g.id)) },
];

const OWNS_ITS_KEYS =
  "input:not([type=checkbox], [type=radio]), textarea, .cm-editor, [role=dialog], [role=menu]";

export function handleShortcut(event: KeyboardEvent): void {
  const { target } = event;
  if (!(target instanceof Element) || target.closest(OWNS_ITS_KEYS) || event.altKey) return;
  const modifier = event.ctrlKey || event.metaKey ? "mod+" : "";
  const pressed = `${modifier}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(pressed));
  const onCanvas =
    getState().mode === "visual" && (target === document.body || target.closest(".stage"));
  if (!shortcut || (shortcut.onCanvas && !onCanvas)) return;
  event.preventDefault();
  shortcut.perform();
}
