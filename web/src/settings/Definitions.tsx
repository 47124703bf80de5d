// What the project defines for its gems to use, each a way into the dialog that edits it.
import type { Parameter } from "@core/commands";
import { type LucideIcon, Plus, Puzzle, SlidersHorizontal, SquareFunction } from "lucide-react";
import type { ReactNode } from "react";
import { type Dialog, openDialog, useStore } from "../state/store";
import { plural } from "../ui/format";
import { PanelSection } from "./parts";

interface EntryProps {
  icon: LucideIcon;
  label: string;
  detail?: string;
  opens: Dialog;
}

function Entry({ icon: Icon, label, detail, opens }: EntryProps): ReactNode {
  return (
    <li className="item">
      <button type="button" onClick={() => openDialog(opens)}>
        <Icon size={15} />
        <span>
          {label}
          {detail && <small>{detail}</small>}
        </span>
      </button>
    </li>
  );
}

const names = (list: Pick<Parameter, "name">[]): string => list.map(({ name }) => name).join(", ");

export function Definitions(): ReactNode {
  const { parameters, pipelines, functions, macros } = useStore((state) => state.outline);
  const current = useStore((state) => state.pipeline);
  const pipeline = pipelines.find(({ id }) => id === current);
  return (
    <PanelSection title="Parameters, functions and macros">
      <ul className="definitions">
        <Entry
          icon={SlidersHorizontal}
          label="Project parameters"
          detail={names(parameters)}
          opens={{ kind: "parameters" }}
        />
        {pipeline && (
          <Entry
            icon={SlidersHorizontal}
            label="Pipeline parameters"
            detail={names(pipeline.parameters)}
            opens={{ kind: "parameters", pipeline: pipeline.id }}
          />
        )}
        <Entry
          icon={SquareFunction}
          label="Warehouse functions"
          detail={names(functions)}
          opens={{ kind: "functions" }}
        />
        {macros.map(({ id, name, uses }) => (
          <Entry
            key={id}
            icon={Puzzle}
            label={name}
            detail={`Macro, used by ${plural(uses, "gem")}`}
            opens={{ kind: "macro", macro: id }}
          />
        ))}
        <Entry icon={Plus} label="New macro" opens={{ kind: "macro" }} />
      </ul>
    </PanelSection>
  );
}
