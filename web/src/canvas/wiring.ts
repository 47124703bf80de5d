// Drawing wires. The core says which are allowed.
import type { Connection, Edge, FinalConnectionState } from "@xyflow/react";
import { call } from "../core/editor";
import type { Params } from "../core/instance";
import { edit } from "../state/edits";

function toParams(wire: Connection | Edge): Params<"connect"> {
  return {
    from: wire.source,
    output: wire.sourceHandle ?? undefined,
    to: wire.target,
    input: wire.targetHandle ?? undefined,
  };
}

export const canConnect = (wire: Connection | Edge): boolean =>
  call("can_connect", toParams(wire)).ok;

export function connect(wire: Connection): void {
  edit("connect", toParams(wire));
}

/** A wire let go on a gem takes its first free port; one that isn't allowed gets its reason. */
export function finishWire(event: MouseEvent | TouchEvent, state: FinalConnectionState): void {
  const { isValid, fromHandle: start, toHandle: end } = state;
  if (isValid || !start || !(event.target instanceof Element)) return;
  const gem = end?.nodeId ?? event.target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  if (!gem || gem === start.nodeId) return;
  const port = end && end.type !== start.type ? (end.id ?? null) : null;
  const startPort = start.id ?? null;
  connect(
    start.type === "source"
      ? { source: start.nodeId, sourceHandle: startPort, target: gem, targetHandle: port }
      : { source: gem, sourceHandle: port, target: start.nodeId, targetHandle: startPort },
  );
}
