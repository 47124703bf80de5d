import type { Column } from "@core/commands";
import type { ReactNode } from "react";
import { TypeIcon } from "./icons";

export function ColumnList({ columns }: { columns: Column[] }): ReactNode {
  return (
    <ul className="column-list">
      {columns.map((column, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat
        <li key={index}>
          <TypeIcon column={column} />
          <span>{column.name}</span>
          <code title={column.type}>{column.type}</code>
        </li>
      ))}
    </ul>
  );
}
