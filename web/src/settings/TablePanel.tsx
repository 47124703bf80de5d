// A table of the project, or one that only the local warehouse holds.
import type { StoredTable, Table } from "@core/commands";
import { Download, Eraser, Plus, Sprout, Table2, Trash2, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { chooseCsv, SampleCoverage } from "../dialogs/CsvDialog";
import { addGem, edit } from "../state/edits";
import { downloadTable } from "../state/projects";
import { useStoredTables } from "../state/queries";
import { dropStoredTable } from "../state/runs";
import { report, useStore } from "../state/store";
import { ColumnList } from "../ui/ColumnList";
import { Button, CommitArea, IconButton, Labelled } from "../ui/controls";
import { plural } from "../ui/format";
import { PanelHeader, PanelSection } from "./parts";

function Sample({ table }: { table: Table }): ReactNode {
  const isSeed = table.kind === "seed";
  return (
    <PanelSection title={isSeed ? "File" : "Sample"}>
      <p className="field-help">
        {table.blob
          ? `The rows come from ${table.file_name ?? "a CSV file"}.`
          : "It has no sample. Add a CSV file of its rows to preview gems that read it."}
      </p>
      {table.blob && !isSeed && (
        <SampleCoverage
          value={table.rows ?? "partial"}
          onChange={(rows) => edit("update_table", { table: table.id, rows })}
        />
      )}
      <div className="button-row">
        {table.blob && (
          <Button icon={Download} look="small" onClick={() => downloadTable(table).catch(report)}>
            Download CSV and load SQL
          </Button>
        )}
        {!isSeed && (
          <Button icon={Upload} look="small" onClick={() => chooseCsv(table.name)}>
            {table.blob ? "Replace…" : "Add a sample…"}
          </Button>
        )}
      </div>
    </PanelSection>
  );
}

function Stored({ stored }: { stored: StoredTable }): ReactNode {
  return (
    <PanelSection title="Local warehouse">
      <p className="field-help">
        Holds {plural(stored.rows, "row")}, last written by run <code>{stored.run_id}</code>.
      </p>
      <Button icon={Eraser} look="small" onClick={() => dropStoredTable(stored.name).catch(report)}>
        Forget what runs wrote
      </Button>
    </PanelSection>
  );
}

export function TablePanel({ name }: { name: string }): ReactNode {
  const table = useStore((state) => state.outline.tables.find((known) => known.name === name));
  const stored = useStoredTables().find((known) => known.name === name);
  const Icon = table?.kind === "seed" ? Sprout : Table2;
  return (
    <>
      <PanelHeader
        icon={<Icon className="panel-icon" />}
        kind={table ? `${table.kind} · used by ${plural(table.uses, "gem")}` : "Stored table"}
        nameLabel="Table name"
        name={name}
        onRename={table && ((to) => edit("update_table", { table: table.id, name: to }))}
      >
        {table && (
          <IconButton
            icon={Trash2}
            label="Remove from the project"
            onClick={() => edit("remove_table", { table: table.id })}
          />
        )}
      </PanelHeader>
      <div className="panel-body">
        {table && (
          <div className="stack">
            <Labelled label="Description">
              {(id) => (
                <CommitArea
                  id={id}
                  value={table.description}
                  onCommit={(description) => edit("update_table", { table: table.id, description })}
                />
              )}
            </Labelled>
            <Button
              icon={Plus}
              look="small"
              onClick={() => addGem({ type: "Table", table: table.id })}
            >
              Add to the canvas
            </Button>
          </div>
        )}
        {stored && <Stored stored={stored} />}
        {table && <Sample table={table} />}
        <PanelSection title="Columns">
          <ColumnList columns={(table?.columns.length ? table : stored)?.columns ?? []} />
          {table && (
            <Labelled label="Schema" help="Names and types, separated by commas.">
              {(id) => (
                <CommitArea
                  id={id}
                  className="input mono"
                  spellCheck={false}
                  placeholder="id INT, amount DECIMAL(18,2)"
                  value={table.schema}
                  onCommit={(schema) => edit("update_table", { table: table.id, schema })}
                />
              )}
            </Labelled>
          )}
        </PanelSection>
      </div>
    </>
  );
}
