import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Blocked } from "../dock/states";
import { useRead } from "../state/queries";
import { inform, report } from "../state/store";
import { Button } from "../ui/controls";
import { SqlViewer } from "./lazy";

export function CopyButton({ sql }: { sql: string }): ReactNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(sql).then(() => inform("Copied the SQL."), report);
  return (
    <Button icon={Copy} look="small" onClick={copy}>
      Copy
    </Button>
  );
}

export function PipelineCode({ pipeline }: { pipeline: string }): ReactNode {
  const { data, error } = useRead("pipeline_sql", { pipeline });
  if (!data) return error && <Blocked title="No script until this is fixed" problem={error} />;
  return (
    <>
      <div className="pane-bar">
        <span className="pane-note">The script follows the gems. Change them to change it.</span>
        <CopyButton sql={data.sql} />
      </div>
      <SqlViewer label="The pipeline's SQL" sql={data.sql} />
    </>
  );
}
