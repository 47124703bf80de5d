// With nothing selected: the pipeline's run order and the project's own settings.
import { Trash2, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { edit } from "../state/edits";
import { select, useStore } from "../state/store";
import { CommitInput, IconButton, Labelled } from "../ui/controls";
import { GemTile } from "../ui/icons";
import { Definitions } from "./Definitions";
import { PanelHeader, PanelSection } from "./parts";

const PROJECT_SETTINGS = [
  { key: "name", label: "Project name" },
  { key: "catalog", label: "Default catalog" },
  { key: "schema", label: "Default schema", help: "Seeds and short table names go here." },
] as const;

function RunOrder(): ReactNode {
  const { gems, phases } = useStore((state) => state.view);
  if (gems.length === 0) return <p className="field-help">Gems will be listed here by phase.</p>;
  return phases.map((phase) => (
    <section key={phase} className="phase-group">
      <h3 className="caption">Phase {phase}</h3>
      <ul>
        {gems
          .filter((gem) => gem.effective_phase === phase)
          .map((gem) => (
            <li key={gem.id} className="item">
              <button type="button" onClick={() => select([gem.id])}>
                <GemTile type={gem.type} writes={gem.role === "target"} size={22} />
                <span>{gem.label}</span>
              </button>
            </li>
          ))}
      </ul>
    </section>
  ));
}

export function PipelinePanel(): ReactNode {
  const outline = useStore((state) => state.outline);
  const current = useStore((state) => state.pipeline);
  const pipeline = outline.pipelines.find(({ id }) => id === current);
  return (
    <>
      {pipeline && (
        <PanelHeader
          icon={<Workflow className="panel-icon" />}
          kind="Pipeline"
          nameLabel="Pipeline name"
          name={pipeline.name}
          onRename={(name) => edit("rename_pipeline", { pipeline: pipeline.id, name })}
        >
          <IconButton
            icon={Trash2}
            label="Delete this pipeline"
            onClick={() => edit("remove_pipeline", { pipeline: pipeline.id })}
          />
        </PanelHeader>
      )}
      <div className="panel-body">
        <div className="stack">
          <RunOrder />
        </div>
        <Definitions />
        <PanelSection title="Project">
          {PROJECT_SETTINGS.map(({ key, ...text }) => (
            <Labelled key={key} {...text}>
              {(id) => (
                <CommitInput
                  id={id}
                  value={outline[key]}
                  onCommit={(value) => edit("set_project", { [key]: value })}
                />
              )}
            </Labelled>
          ))}
        </PanelSection>
      </div>
    </>
  );
}
