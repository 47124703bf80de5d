// A searchable list from which to choose one column, or several.
import type { Field, Json } from "@core/commands";
import * as Popover from "@radix-ui/react-popover";
import { Command } from "cmdk";
import { Check, ChevronsUpDown, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/controls";
import { matches } from "../ui/format";
import { TypeIcon } from "../ui/icons";

interface Props {
  id: string;
  field: Field;
  onChange: (value: Json) => void;
}

export function ColumnPicker({ id, field, onChange }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const several = field.kind === "columns";
  const chosen = [field.value].flat().filter(Boolean).map(String);
  const found = field.options.filter(({ label }) => matches(label, search));
  const show = (wanted: boolean): void => {
    setOpen(wanted);
    setSearch("");
  };
  const pick = (value: string): void => {
    if (!several) onChange(value);
    else if (chosen.includes(value)) onChange(chosen.filter((other) => other !== value));
    else onChange([...chosen, value]);
    show(several);
  };
  const chip = (value: string): ReactNode => {
    const option = field.options.find((known) => known.value === value);
    return (
      <span key={value} className={several ? "chip" : "picked"}>
        {option?.column && <TypeIcon column={option.column} />}
        <span>{option?.label ?? value}</span>
      </span>
    );
  };
  // A chosen column that the input has lost is still listed, so that it can be unticked.
  const lost = chosen
    .filter((value) => several && !field.options.some((known) => known.value === value))
    .map((value) => ({ value, label: value, column: undefined }));
  return (
    <Popover.Root open={open} onOpenChange={show}>
      <Popover.Trigger id={id} className="input picker">
        <span className="picker-value">
          {chosen.length > 0 ? (
            chosen.map(chip)
          ) : (
            <span className="placeholder">{field.placeholder || "Choose…"}</span>
          )}
        </span>
        <ChevronsUpDown size={14} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popup picker-popup"
          aria-label={field.label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Command shouldFilter={false} label="Search the columns">
            <div className="search">
              <Search size={14} />
              <Command.Input placeholder="Search" value={search} onValueChange={setSearch} />
            </div>
            <Command.List>
              <Command.Empty className="hint">
                {field.options.length > 0 ? "No match." : "Connect an input to see its columns."}
              </Command.Empty>
              {[...found, ...lost].map(({ value, label, column }) => (
                <Command.Item
                  key={value}
                  value={value}
                  className="menu-item"
                  aria-label={label}
                  aria-checked={chosen.includes(value)}
                  onSelect={() => pick(value)}
                >
                  <span className="tick" data-box={several}>
                    <Check size={12} strokeWidth={3} />
                  </span>
                  {column && <TypeIcon column={column} />}
                  <span>{label}</span>
                  <code>{column?.type}</code>
                </Command.Item>
              ))}
            </Command.List>
          </Command>
          {several && (
            <footer>
              <Button
                look="small"
                onClick={() => onChange([...new Set([...chosen, ...found.map((o) => o.value)])])}
              >
                Select all
              </Button>
              <Button look="small" onClick={() => onChange([])}>
                Clear
              </Button>
            </footer>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
