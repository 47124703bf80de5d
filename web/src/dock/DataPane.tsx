// The rows of a gem or a table, which follow each edit.
import type { Preview } from "@core/commands";
import { type ReactNode, useCallback, useEffect } from "react";
import { ask } from "../core/engine";
import { type Query, useQuery } from "../state/queries";
import { setState } from "../state/store";
import { Button } from "../ui/controls";
import { plural } from "../ui/format";
import { SeverityIcon } from "../ui/icons";
import { FixButton } from "../ui/Message";
import { Grid } from "./Grid";
import { isCancelled, ProblemActions, SampleMark, Unanswered, Working } from "./states";
import type { FetchPage } from "./usePages";

function Data({ query, fetchPage }: { query: Query<Preview>; fetchPage: FetchPage }): ReactNode {
  const { data, error, loading } = query;
  if (!data) return <Unanswered query={query} title="No rows yet" />;
  const remarks = [...data.may_differ, ...data.notes].join(" ");
  return (
    <>
      <div className="pane-content" data-stale={error !== undefined} aria-busy={loading}>
        <Grid label="Rows" first={data.rows} fetchPage={error || loading ? undefined : fetchPage} />
      </div>
      <div className="pane-bar" data-severity={error && "error"}>
        {error ? (
          <>
            <SeverityIcon severity="error" />
            <span className="pane-note" title={error.message}>
              <strong>These rows are stale.</strong> {error.message}
            </span>
            {isCancelled(error) && (
              <Button look="small" onClick={query.retry}>
                Try again
              </Button>
            )}
            <ProblemActions problem={error} />
          </>
        ) : (
          <>
            <strong role="status">{plural(data.rows.total, "row")}</strong>
            <span>{plural(data.rows.columns.length, "column")}</span>
            {data.on_sample_only && <SampleMark />}
            {data.may_differ.length > 0 && <span className="mark">May differ</span>}
            {data.fixes?.map((fix) => (
              <FixButton key={JSON.stringify(fix.request)} fix={fix} />
            ))}
            <span className="pane-note" title={remarks}>
              {remarks}
            </span>
          </>
        )}
        {loading && <Working label="Computing…" stop={query.stop} />}
      </div>
    </>
  );
}

export function GemData({ gem, output }: { gem: string; output?: string }): ReactNode {
  const query = useQuery("preview", { gem, output });
  const fetchPage = useCallback<FetchPage>(
    (page, signal) => ask("preview", { gem, output, ...page }, { signal, urgency: "rows" }),
    [gem, output],
  );
  const { error, loading } = query;
  useEffect(() => {
    if (!loading) setState({ rowProblem: error?.gem && !isCancelled(error) ? error : undefined });
  }, [error, loading]);
  return <Data query={query} fetchPage={fetchPage} />;
}

export function TableData({ name }: { name: string }): ReactNode {
  const query = useQuery("table_rows", { name });
  const fetchPage = useCallback<FetchPage>(
    (page, signal) => ask("table_rows", { name, ...page }, { signal, urgency: "rows" }),
    [name],
  );
  return <Data query={query} fetchPage={fetchPage} />;
}
