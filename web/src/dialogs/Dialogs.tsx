import type { ReactNode } from "react";
import { useStore } from "../state/store";
import { ArchiveDialog } from "./ArchiveDialog";
import { CsvDialog } from "./CsvDialog";
import { NewProjectDialog, OpenProjectDialog } from "./ProjectDialogs";

export function Dialogs(): ReactNode {
  const dialogs = useStore((state) => state.dialogs);
  const dialog = dialogs[0];
  switch (dialog?.kind) {
    case "new":
      return <NewProjectDialog />;
    case "open":
      return <OpenProjectDialog />;
    case "archive":
      return <ArchiveDialog />;
    case "csv":
      return <CsvDialog key={dialogs.length} {...dialog} />;
    case undefined:
      return null;
  }
}
