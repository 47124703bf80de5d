// Keyboard shortcuts. Each is one record, so that menus and help can list them too.
import { edit, removeSelection } from "./edits";
import { importSqlOrAsk } from "./importing";
import { runPipeline } from "./runs";
import { getState, openDialog, select } from "./store";

interface Shortcut {
  keys: string[];
  /** True if it acts on the selection, and so must not fire from the panels around the canvas. */
  onCanvas?: boolean;
  /** True if it fires inside a text box too. */
  whileTyping?: boolean;
  perform: () => void;
}

export const MODIFIER: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

const SHORTCUTS: Shortcut[] = [
  { keys: ["mod+z"], perform: () => getState().outline.undo && edit("undo", {}) },
  { keys: ["mod+shift+z", "mod+y"], perform: () => getState().outline.redo && edit("redo", {}) },
  { keys: ["mod+enter"], perform: () => runPipeline() },
  { keys: ["mod+k"], whileTyping: true, perform: () => openDialog({ kind: "palette" }) },
  { keys: ["delete", "backspace"], onCanvas: true, perform: removeSelection },
  { keys: ["mod+a"], onCanvas: true, perform: () => select(getState().view.gems.map((g) => g.id)) },
];

const TEXT_BOXES = "input:not([type=checkbox], [type=radio]), textarea, .cm-editor";
const POPUPS = "[role=dialog], [role=menu]";

const isOnCanvas = (target: Element): boolean =>
  getState().mode === "visual" && (target === document.body || target.closest(".stage") !== null);

export function handleShortcut(event: KeyboardEvent): void {
  const { target } = event;
  if (!(target instanceof Element) || target.closest(POPUPS) || event.altKey) return;
  if (event.defaultPrevented && target.closest(TEXT_BOXES)) return;
  const modifier = event.ctrlKey || event.metaKey ? "mod+" : "";
  const pressed = `${modifier}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(pressed));
  if (!shortcut || getState().dialogs.length > 0) return;
  if (shortcut.onCanvas && !isOnCanvas(target)) return;
  if (!shortcut.whileTyping && target.closest(TEXT_BOXES)) return;
  event.preventDefault();
  shortcut.perform();
}

/** Text pasted anywhere but in a box is taken for SQL, while the canvas is showing. */
export function handlePaste(event: ClipboardEvent): void {
  const sql = event.clipboardData?.getData("text/plain") ?? "";
  const { mode, dialogs } = getState();
  if (mode !== "visual" || dialogs.length > 0 || !sql.trim()) return;
  if (document.activeElement?.closest(`${TEXT_BOXES}, ${POPUPS}`)) return;
  event.preventDefault();
  importSqlOrAsk(sql);
}
