import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { openDialog, setState, useStore } from "../state/store";
import { Button, IconButton } from "../ui/controls";
import { SeverityIcon } from "../ui/icons";

const TOAST_MILLISECONDS = 8000;

const dismiss = (): void => setState({ notice: undefined });

export function Toast(): ReactNode {
  const notice = useStore((state) => state.notice);
  useEffect(() => {
    const timer = notice && setTimeout(dismiss, TOAST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className="toast" role="alert">
      <SeverityIcon severity={notice.severity} />
      <p>{notice.message}</p>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function SaveWarning(): ReactNode {
  const error = useStore((state) => state.saveError);
  if (error === undefined) return null;
  return (
    <div className="banner" role="alert" data-severity="error">
      <SeverityIcon severity="error" />
      <p>
        <strong>Your changes are not saved.</strong> {error}
      </p>
      <Button look="small" onClick={() => openDialog({ kind: "archive" })}>
        Download an archive
      </Button>
    </div>
  );
}
