// One box that adds a gem by name or from a SQL step, goes to a gem, or opens a dialog.
import * as Dialog from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { FileInput, Puzzle, Search, SlidersHorizontal, SquareFunction } from "lucide-react";
import { type ReactNode, useState } from "react";
import { addGemAfterSelection } from "../state/edits";
import { addStep, openSqlImport } from "../state/importing";
import { useRead } from "../state/queries";
import { closeDialog, openDialog, select, selectedGem, useStore } from "../state/store";
import { matches } from "../ui/format";
import { GemTile } from "../ui/icons";
import { Message } from "../ui/Message";
import { useSubmission } from "./form";

interface Entry {
  key: string;
  icon: ReactNode;
  name: string;
  detail?: string;
  perform: () => void;
}

const TOOLS: Entry[] = [
  { Icon: FileInput, name: "Import SQL", perform: openSqlImport },
  {
    Icon: SlidersHorizontal,
    name: "Project parameters",
    perform: () => openDialog({ kind: "parameters" }),
  },
  {
    Icon: SquareFunction,
    name: "Warehouse functions",
    perform: () => openDialog({ kind: "functions" }),
  },
  { Icon: Puzzle, name: "New macro", perform: () => openDialog({ kind: "macro" }) },
].map(({ Icon, ...tool }) => ({ ...tool, key: tool.name, icon: <Icon size={16} /> }));

const tile = (type: string): ReactNode => <GemTile type={type} size={24} />;

/** The groups that have something for `text`, with names before mere descriptions. */
function useGroups(text: string): [string, Entry[]][] {
  const gemTypes = useStore((state) => state.gemTypes);
  const gems = useStore((state) => state.view.gems);
  const step = useRead("describe_step", { text }).data;
  const types = gemTypes.map(({ type, help }) => ({
    key: `add ${type}`,
    icon: tile(type),
    name: type,
    detail: help,
    perform: () => addGemAfterSelection(type),
  }));
  const placed = gems.map(({ id, type, label, summary }) => ({
    key: `go ${id}`,
    icon: tile(type),
    name: label,
    detail: summary,
    perform: () => select([id]),
  }));
  const squeeze = (words: string): string => words.replaceAll(" ", "").toLowerCase();
  const position = ({ name }: Entry): number => squeeze(name).indexOf(squeeze(text));
  const named = (entries: Entry[]): Entry[] =>
    entries.filter((entry) => position(entry) >= 0).toSorted((a, b) => position(a) - position(b));
  const steps = step?.type
    ? [
        {
          key: "step",
          icon: tile(step.type),
          name: step.type,
          detail: step.summary,
          perform: () => addStep(text),
        },
      ]
    : [];
  const groups: [string, Entry[]][] = [
    ["Add this SQL step", steps],
    ["Add a gem", named(types)],
    ["Go to", named(placed)],
    ["Open", named(TOOLS)],
    ["Related gems", types.filter((entry) => position(entry) < 0 && matches(entry.detail, text))],
  ];
  return groups.filter(([, entries]) => entries.length > 0);
}

export function Palette(): ReactNode {
  const [text, setText] = useState("");
  const after = useStore(selectedGem);
  const groups = useGroups(text);
  const { problem, submit, forget } = useSubmission();
  const type = (typed: string): void => {
    setText(typed);
    forget();
  };
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="popup palette" aria-describedby={undefined}>
          <Dialog.Title hidden>Find or add a gem</Dialog.Title>
          <Command shouldFilter={false} vimBindings={false} loop label="A gem's name or a SQL step">
            <div className="search">
              <Search size={16} />
              <Command.Input
                placeholder="A gem's name, or a SQL step such as where qty > 2"
                value={text}
                onValueChange={type}
              />
            </div>
            {problem && (
              <div role="alert">
                <Message of={problem} />
              </div>
            )}
            <Command.List>
              <Command.Empty className="hint">
                No gem has that name, and it is not a whole SQL step.
              </Command.Empty>
              {groups.map(([heading, entries]) => (
                <Command.Group key={heading} heading={<span className="caption">{heading}</span>}>
                  {entries.map(({ key, icon, name, detail, perform }) => (
                    <Command.Item
                      key={key}
                      value={key}
                      className="menu-item"
                      onSelect={() => submit(perform)}
                    >
                      {icon}
                      <span>{name}</span>
                      <small>{detail}</small>
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
          </Command>
          <footer>
            {after ? (
              <span>
                A new gem goes after <b>{after.label}</b>.
              </span>
            ) : (
              <span>Select a gem first to add after it.</span>
            )}
            <span>
              <kbd>↑</kbd> <kbd>↓</kbd> <kbd>Enter</kbd>
            </span>
          </footer>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
