// The kinds of gem, in one dropdown for each category.
import type { GemType } from "@core/commands";
import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { ChevronDown, CircleHelp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { addGemAfterSelection } from "../state/edits";
import { useGemExample, visitExample } from "../state/examples";
import { useStore } from "../state/store";
import { GemTile } from "../ui/icons";
import { type DraggedGem, startGemDrag } from "./dragging";

/** A longer list would run off a small screen, so it takes two columns. */
const LONGEST_COLUMN = 8;

interface Entry {
  name: string;
  help: string;
  gem: DraggedGem;
}

function Choice({ name, help, gem }: Entry): ReactNode {
  const example = useGemExample(gem.type);
  return (
    <div className="drawer-gem">
      <Dropdown.Item
        className="menu-item"
        aria-label={name}
        textValue={name}
        title={help}
        draggable
        onDragStart={(event) => startGemDrag(event, gem)}
        onSelect={() => addGemAfterSelection(gem.type, gem.macro)}
      >
        <GemTile type={gem.type} size={28} />
        <span>
          <strong>{name}</strong>
          <small>{help}</small>
        </span>
      </Dropdown.Item>
      {example && !gem.macro && (
        <Dropdown.Item
          className="menu-item"
          aria-label={`Open the ${name} example`}
          title={`Open the ${name} example`}
          onSelect={() => visitExample(example.name)}
        >
          <CircleHelp size={15} />
        </Dropdown.Item>
      )}
    </div>
  );
}

function Category({ name, types }: { name: string; types: GemType[] }): ReactNode {
  const macros = useStore((state) => state.outline.macros);
  const [state, setState] = useState<"closed" | "open" | "dragging">("closed");
  const entries: Entry[] = types.map(({ type, help }) => ({ name: type, help, gem: { type } }));
  if (types.some(({ type }) => type === "Macro")) {
    for (const { id, name, help } of macros) {
      entries.push({ name, help: help || "Your own gem.", gem: { type: "Macro", macro: id } });
    }
  }
  const rows = Math.ceil(entries.length / (entries.length > LONGEST_COLUMN ? 2 : 1));
  // The menu gets out of the way of a drag. Doing so at once would cancel the drag.
  const hide = (): void => {
    setTimeout(() => setState((now) => (now === "open" ? "dragging" : now)));
  };
  return (
    <Dropdown.Root
      modal={false}
      open={state !== "closed"}
      onOpenChange={(open) => setState(open ? "open" : "closed")}
    >
      <Dropdown.Trigger title={entries.map((entry) => entry.name).join(", ")}>
        <GemTile type={types[0]?.type ?? ""} size={17} />
        {name}
        <ChevronDown size={11} />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="popup drawer-menu"
          style={{ gridTemplateRows: `repeat(${rows}, auto)` }}
          data-dragging={state === "dragging"}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          loop
          onDragStart={hide}
          onDragEnd={() => setState("closed")}
        >
          {entries.map((entry) => (
            <Choice key={entry.gem.macro ?? entry.name} {...entry} />
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function Drawer(): ReactNode {
  const gemTypes = useStore((state) => state.gemTypes);
  return (
    <section className="drawer" aria-label="Gems">
      {[...Map.groupBy(gemTypes, (gem) => gem.category)].map(([name, types]) => (
        <Category key={name} name={name} types={types} />
      ))}
    </section>
  );
}
