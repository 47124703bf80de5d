// Gems dragged onto the canvas from the drawer or the sidebar.
import type { DragEvent } from "react";

const MEDIA_TYPE = "application/x-lapidary-gem";

export interface DraggedGem {
  type: string;
  table?: string;
  macro?: string;
}

export function startGemDrag(event: DragEvent, gem: DraggedGem): void {
  event.dataTransfer.setData(MEDIA_TYPE, JSON.stringify(gem));
  event.dataTransfer.effectAllowed = "copy";
}

export function draggedGem(event: DragEvent): DraggedGem | undefined {
  const text = event.dataTransfer.getData(MEDIA_TYPE);
  return text ? JSON.parse(text) : undefined;
}
