// The frame that the panels share.
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { type Commit, CommitInput } from "../ui/controls";

interface PanelHeaderProps {
  icon: ReactNode;
  kind: string;
  nameLabel: string;
  name: string;
  onRename?: Commit;
  children?: ReactNode;
}

export function PanelHeader(props: PanelHeaderProps): ReactNode {
  return (
    <header className="panel-header">
      {props.icon}
      <div>
        <h2 className="caption">{props.kind}</h2>
        <CommitInput
          className="title-input"
          aria-label={props.nameLabel}
          title={props.onRename ? "Click to rename" : undefined}
          value={props.name}
          readOnly={!props.onRename}
          onCommit={(name) => props.onRename?.(name)}
        />
      </div>
      {props.children}
    </header>
  );
}

export function PanelSection(props: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="panel-section" open>
      <summary>
        <ChevronRight size={13} className="twisty" />
        {props.title}
      </summary>
      <div className="stack">{props.children}</div>
    </details>
  );
}
