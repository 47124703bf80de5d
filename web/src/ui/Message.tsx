import type { Action } from "@core/commands";
import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { perform } from "../state/edits";
import type { Notice } from "../state/store";
import { Button } from "./controls";
import { SeverityIcon } from "./icons";

export function FixButton({ fix }: { fix: Action }): ReactNode {
  return (
    <Button icon={Wrench} look="small" onClick={() => perform(fix)}>
      {fix.label}
    </Button>
  );
}

interface MessageProps {
  of: Notice & { fix?: Action };
  children?: ReactNode;
}

/** A problem or a note, with its one-click fix if it has one. */
export function Message({ of, children }: MessageProps): ReactNode {
  return (
    <div className="message" data-severity={of.severity}>
      <SeverityIcon severity={of.severity} />
      <div>
        <p>{of.message}</p>
        {of.fix && <FixButton fix={of.fix} />}
        {children}
      </div>
    </div>
  );
}

export function Messages({ of }: { of: MessageProps["of"][] }): ReactNode {
  const distinct = new Map(of.map((notice) => [notice.message, notice]));
  return [...distinct].map(([key, notice]) => <Message key={key} of={notice} />);
}
