import {
  Background,
  ControlButton,
  Controls,
  ReactFlow,
  useReactFlow,
  type XYPosition,
} from "@xyflow/react";
import { FileSpreadsheet, StickyNote, Table2, Workflow } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { chooseCsv } from "../dialogs/CsvDialog";
import { addGem } from "../state/edits";
import { importSqlFile, isSqlFile } from "../state/importing";
import { openDialog, select, useStore } from "../state/store";
import { Button, Empty } from "../ui/controls";
import { draggedGem } from "./dragging";
import { GEM_CENTRE, GemNode } from "./GemNode";
import { Note } from "./Note";
import { useGraph } from "./useGraph";
import { FIT, useReveal } from "./useReveal";
import { canConnect, connect, finishWire } from "./wiring";

const NODE_TYPES = { gem: GemNode };
const START = { x: 30, y: 36, zoom: 1 };
const SNAP: [number, number] = [10, 10];
const MULTIPLE_KEYS = ["Shift", "Meta", "Control"];

function FirstSteps(): ReactNode {
  return (
    <div className="canvas-empty">
      <Empty icon={Workflow} title="Start with some rows">
        <p>Drop a CSV file here, or drag in a table or a gem.</p>
        <div className="button-row">
          <Button icon={FileSpreadsheet} look="primary" onClick={() => chooseCsv()}>
            Add a CSV file
          </Button>
          <Button icon={Table2} onClick={() => addGem({ type: "Table" })}>
            Read a table
          </Button>
        </div>
      </Empty>
    </div>
  );
}

export function Canvas(): ReactNode {
  const graph = useGraph();
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const [fitAtStart] = useState(graph.nodes.length > 0);
  const selected = useStore((state) => (state.selection.length === 1 ? state.selection[0] : ""));
  const pipeline = useStore((state) => state.pipeline);
  const hasNote = useStore((state) => state.view.note !== "");
  const [noteWanted, setNoteWanted] = useState<boolean>();
  const noteShown = noteWanted ?? hasNote;
  useReveal(frame, graph.nodes.find(({ id, measured }) => id === selected && measured)?.id);

  const drop = (event: DragEvent): void => {
    event.preventDefault();
    const point = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    const at = (row: number): XYPosition => ({
      x: Math.round(point.x - GEM_CENTRE.x),
      y: Math.round(point.y - GEM_CENTRE.y + row * 150),
    });
    const gem = draggedGem(event);
    if (gem) addGem({ ...gem, ...at(0) });
    for (const [row, file] of [...event.dataTransfer.files].entries()) {
      if (isSqlFile(file)) importSqlFile(file);
      else openDialog({ kind: "csv", file, at: at(row) });
    }
  };

  return (
    <>
      {pipeline && noteShown && <Note pipeline={pipeline} onHide={() => setNoteWanted(false)} />}
      <section
        className="canvas"
        aria-label="Canvas"
        ref={frame}
        onDragOver={(event) => event.preventDefault()}
        onDrop={drop}
      >
        <ReactFlow
          {...graph}
          nodeTypes={NODE_TYPES}
          isValidConnection={canConnect}
          onConnect={connect}
          onConnectEnd={finishWire}
          onPaneClick={() => select([])}
          connectionRadius={24}
          deleteKeyCode={null}
          multiSelectionKeyCode={MULTIPLE_KEYS}
          snapToGrid
          snapGrid={SNAP}
          minZoom={0.2}
          zoomOnDoubleClick={false}
          defaultViewport={START}
          fitView={fitAtStart}
          fitViewOptions={FIT}
        >
          <Background gap={20} size={1.2} />
          <Controls showInteractive={false} fitViewOptions={FIT} position="top-right">
            {pipeline && !noteShown && (
              <ControlButton
                className="note-button"
                aria-label={hasNote ? "Show the note" : "Add a note"}
                title={hasNote ? "Show the note" : "Add a note"}
                onClick={() => setNoteWanted(true)}
              >
                <StickyNote />
              </ControlButton>
            )}
          </Controls>
        </ReactFlow>
        {graph.nodes.length === 0 && <FirstSteps />}
      </section>
    </>
  );
}
