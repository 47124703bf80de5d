import type { ReactNode } from "react";
import { addGemAfterSelection } from "../state/edits";
import { useStore } from "../state/store";
import { GemTile } from "../ui/icons";
import { startGemDrag } from "./dragging";

export function Drawer(): ReactNode {
  const gemTypes = useStore((state) => state.gemTypes);
  return (
    <section className="drawer" aria-label="Gems">
      {[...Map.groupBy(gemTypes, (gem) => gem.category)].map(([category, gems]) => (
        <div key={category} className="drawer-group">
          <h2 className="caption">{category}</h2>
          <div>
            {gems.map(({ type, help }) => (
              <button
                key={type}
                type="button"
                title={help}
                draggable
                onDragStart={(event) => startGemDrag(event, { type })}
                onClick={() => addGemAfterSelection(type)}
              >
                <GemTile type={type} size={26} />
                {type}
              </button>
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}
