// Brings a gem that was just added, found or blamed into view.
import { type FitViewOptions, useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect } from "react";

const MARGIN = 24;
/** Below this zoom, labels are too small to read. */
const READABLE_ZOOM = 0.65;

export const FIT: FitViewOptions = { padding: `${MARGIN}px`, maxZoom: 1.25 };

/** How far a span has to move to lie between `low` and `high`. */
function shift(start: number, end: number, low: number, high: number): number {
  if (start < low) return low - start + MARGIN;
  return end > high ? high - end - MARGIN : 0;
}

export function useReveal(frame: RefObject<HTMLElement | null>, gem: string | undefined): void {
  const flow = useReactFlow();
  useEffect(() => {
    const box = frame.current?.getBoundingClientRect();
    // A gem that was clicked has the focus, and must not jump from under the pointer.
    if (!gem || !box || document.activeElement?.getAttribute("data-id") === gem) return;
    const { x, y, width, height } = flow.getNodesBounds([gem]);
    const start = flow.flowToScreenPosition({ x, y });
    const end = flow.flowToScreenPosition({ x: x + width, y: y + height });
    const across = shift(start.x, end.x, box.left, box.right);
    const down = shift(start.y, end.y, box.top, box.bottom);
    if (!across && !down) return;

    const all = flow.getNodesBounds(flow.getNodes());
    const zoomForAll = Math.min(
      (box.width - 2 * MARGIN) / all.width,
      (box.height - 2 * MARGIN) / all.height,
    );
    const view = flow.getViewport();
    if (zoomForAll >= READABLE_ZOOM) flow.fitView({ ...FIT, maxZoom: view.zoom });
    else flow.setViewport({ ...view, x: view.x + across, y: view.y + down });
  }, [frame, gem, flow]);
}
