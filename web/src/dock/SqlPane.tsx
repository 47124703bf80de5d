import type { ReactNode } from "react";
import { SqlViewer } from "../code/lazy";
import { CopyButton } from "../code/PipelineCode";
import { useRead } from "../state/queries";
import { Blocked } from "./states";

export function SqlPane({ gem, output }: { gem: string; output?: string }): ReactNode {
  const { data, error } = useRead("gem_sql", { gem, output });
  if (!data) return error && <Blocked title="No SQL yet" problem={error} />;
  const { sql, first_line, last_line } = data;
  return (
    <>
      <SqlViewer label="The gem's SQL" sql={sql} first={first_line} last={last_line} />
      <div className="pane-bar">
        <span className="pane-note">This gem's own lines are highlighted.</span>
        <CopyButton sql={sql} />
      </div>
    </>
  );
}
