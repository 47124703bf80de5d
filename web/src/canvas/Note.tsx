// The pipeline's note. It has a strip of its own, so that it never covers a gem.
import { StickyNote, X } from "lucide-react";
import type { ReactNode } from "react";
import { edit } from "../state/edits";
import { useStore } from "../state/store";
import { CommitArea, IconButton } from "../ui/controls";

export function Note({ pipeline, onHide }: { pipeline: string; onHide: () => void }): ReactNode {
  const text = useStore((state) => state.view.note);
  return (
    <div className="note-strip">
      <div className="note">
        <StickyNote size={14} />
        <CommitArea
          className="note-text"
          aria-label="Note"
          placeholder="Write a note about this pipeline"
          spellCheck={false}
          value={text}
          onCommit={(note) => edit("set_note", { pipeline, note })}
        />
        <IconButton icon={X} label="Hide the note" onClick={onHide} />
      </div>
    </div>
  );
}
