import type { ReactNode } from "react";

const KEY_STEP = 24;
const KEY_DIRECTIONS: Record<string, number> = {
  ArrowUp: 1,
  ArrowLeft: 1,
  ArrowDown: -1,
  ArrowRight: -1,
};

interface SplitterProps {
  label: string;
  /** The window's edge that the resized panel lies against. */
  edge: "bottom" | "right";
  size: number;
  onResize: (size: number) => void;
}

export function Splitter({ label, edge, size, onResize }: SplitterProps): ReactNode {
  const below = edge === "bottom";
  const [least, most] = below ? [120, innerHeight - 240] : [280, innerWidth / 2];
  const resize = (wanted: number): void => onResize(Math.max(least, Math.min(most, wanted)));
  return (
    <hr
      className="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={below ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(size)}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(below ? innerHeight - event.clientY : innerWidth - event.clientX);
      }}
      onKeyDown={(event) => resize(size + KEY_STEP * (KEY_DIRECTIONS[event.key] ?? 0))}
    />
  );
}
