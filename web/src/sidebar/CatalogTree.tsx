// What the project and the local warehouse hold, by catalog and schema.
import type { StoredTable, Table } from "@core/commands";
import { ChevronRight, Database, Library, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useStoredTables } from "../state/queries";
import { useStore } from "../state/store";
import { plural } from "../ui/format";
import { splitName, TableItem, tableMatches } from "./TableItem";

function describe(table: Table | undefined, stored: StoredTable | undefined): string {
  if (stored) return plural(stored.rows, "stored row");
  if (table?.kind === "seed") return "Seed";
  if (!table?.blob) return "No local rows";
  return table.rows === "complete" ? "Complete sample" : "Partial sample";
}

interface BranchProps {
  icon: LucideIcon;
  name: string;
  children: ReactNode;
}

function Branch({ icon: Icon, name, children }: BranchProps): ReactNode {
  return (
    <li>
      <details open className="branch">
        <summary>
          <ChevronRight size={13} className="twisty" />
          <Icon size={15} />
          {name}
        </summary>
        <ul>{children}</ul>
      </details>
    </li>
  );
}

export function CatalogTree({ search }: { search: string }): ReactNode {
  const { tables, catalog, schema } = useStore((state) => state.outline);
  const stored = useStoredTables();
  const found = [...tables, ...stored].filter((table) => tableMatches(table, search));
  const entries = [...new Set(found.map(({ name }) => name))].sort().map((name) => {
    const [inCatalog, inSchema] = splitName(splitName(name)[0]);
    return { name, catalog: inCatalog || catalog, schema: inSchema || schema };
  });
  if (entries.length === 0) {
    return (
      <p className="hint">{search ? "No match." : "Tables that you add or write show here."}</p>
    );
  }
  const item = ({ name }: { name: string }): ReactNode => {
    const table = tables.find((known) => known.name === name);
    const written = stored.find((known) => known.name === name);
    return <TableItem key={name} name={name} table={table} detail={describe(table, written)} />;
  };
  return (
    <ul>
      {[...Map.groupBy(entries, (entry) => entry.catalog)].map(([catalogName, inCatalog]) => (
        <Branch key={catalogName} icon={Library} name={catalogName}>
          {[...Map.groupBy(inCatalog, (entry) => entry.schema)].map(([schemaName, inSchema]) => (
            <Branch key={schemaName} icon={Database} name={schemaName}>
              {inSchema.map(item)}
            </Branch>
          ))}
        </Branch>
      ))}
    </ul>
  );
}
