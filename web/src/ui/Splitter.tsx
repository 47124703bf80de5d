import type { ReactNode } from "react";

const KEY_STEPS: Record<string, number> = {
  ArrowUp: 3,
  ArrowLeft: 3,
  ArrowDown: -3,
  ArrowRight: -3,
};
const LEAST = 15;
const MOST = { bottom: 75, right: 50 };

interface SplitterProps {
  label: string;
  /** The window's edge that the resized panel lies against. */
  edge: "bottom" | "right";
  /** A percentage of the window, so that the panel follows it. */
  size: number;
  onResize: (size: number) => void;
}

export function Splitter({ label, edge, size, onResize }: SplitterProps): ReactNode {
  const below = edge === "bottom";
  const resize = (wanted: number): void => onResize(Math.max(LEAST, Math.min(MOST[edge], wanted)));
  return (
    <hr
      className="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={below ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(size)}
      aria-valuemin={LEAST}
      aria-valuemax={MOST[edge]}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(100 * (1 - (below ? event.clientY / innerHeight : event.clientX / innerWidth)));
      }}
      onKeyDown={(event) => resize(size + (KEY_STEPS[event.key] ?? 0))}
    />
  );
}
