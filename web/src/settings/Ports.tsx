import type { Form, Gem, PortColumns } from "@core/commands";
import { ChevronRight, Link2, Plus, Trash2, Unlink2 } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../core/editor";
import { edit } from "../state/edits";
import { useStore } from "../state/store";
import { ColumnList } from "../ui/ColumnList";
import { Button, IconButton } from "../ui/controls";
import { plural } from "../ui/format";
import { Menu, MenuItem } from "../ui/Menu";

/** The outputs that could feed an input: the way to wire gems without a mouse. */
function Feeders({ to, input }: { to: string; input: string }): ReactNode {
  const gems = useStore((state) => state.view.gems);
  const items = gems.flatMap(({ id: from, label, outputs }) =>
    outputs
      .map(({ name: output }) => ({ from, output, to, input }))
      .filter((wire) => call("can_connect", wire).ok)
      .map((wire) => (
        <MenuItem
          key={`${from} ${wire.output}`}
          label={outputs.length > 1 ? `${label} (${wire.output})` : label}
          onSelect={() => edit("connect", wire)}
        />
      )),
  );
  return items.length > 0 ? items : <MenuItem label="No gem can feed this input" disabled />;
}

interface PortRowProps {
  side: "Input" | "Output";
  port: PortColumns;
  open: boolean;
  children?: ReactNode;
}

function PortRow({ side, port, open, children }: PortRowProps): ReactNode {
  return (
    <div className="port">
      <details open={open}>
        <summary>
          <ChevronRight size={13} className="twisty" />
          <span className="port-side">{side}</span>
          <strong>{port.name}</strong>
          <small>
            {[port.peer, port.columns && plural(port.columns.length, "column")]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </summary>
        {port.columns ? (
          <ColumnList columns={port.columns} />
        ) : (
          <p className="hint">Its columns are not known yet.</p>
        )}
      </details>
      {children && <div className="port-actions">{children}</div>}
    </div>
  );
}

export function Ports({ gem, form }: { gem: Gem; form: Form }): ReactNode {
  const wires = useStore((state) => state.view.wires);
  // The columns that are most use while filling in the settings.
  const shown = [...form.inputs, ...form.outputs].find(({ columns }) => columns);
  const input = (port: PortColumns): ReactNode => {
    const wire = wires.find(({ to, input }) => to === gem.id && input === port.name);
    return (
      <PortRow key={port.name} side="Input" port={port} open={port === shown}>
        {wire ? (
          <IconButton
            icon={Unlink2}
            label={`Disconnect ${port.name}`}
            onClick={() => edit("remove", { wires: [wire] })}
          />
        ) : (
          <Menu align="end" trigger={<IconButton icon={Link2} label={`Connect ${port.name}`} />}>
            <Feeders to={gem.id} input={port.name} />
          </Menu>
        )}
        {form.can_remove_input && (
          <IconButton
            icon={Trash2}
            label={`Remove ${port.name}`}
            onClick={() => edit("remove_input", { gem: gem.id, input: port.name })}
          />
        )}
      </PortRow>
    );
  };
  return (
    <>
      <div>
        {form.inputs.map(input)}
        {form.outputs.map((port) => (
          <PortRow key={port.name} side="Output" port={port} open={port === shown} />
        ))}
      </div>
      {form.can_add_input && (
        <Button icon={Plus} look="small" onClick={() => edit("add_input", { gem: gem.id })}>
          Add an input
        </Button>
      )}
    </>
  );
}
