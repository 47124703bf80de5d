import type { ReactNode } from "react";
import { useQuery } from "../state/queries";
import { formatCount, plural } from "../ui/format";
import { TypeIcon } from "../ui/icons";
import { SampleMark, Unanswered, Working } from "./states";

const HEADINGS = ["Column", "Type", "Filled", "NULLs", "Distinct", "Sum", "Lowest", "Highest"];

export function ProfilePane({ gem, output }: { gem: string; output?: string }): ReactNode {
  const query = useQuery("profile", { gem, output });
  const { data } = query;
  if (!data || query.error) return <Unanswered query={query} title="No profile yet" />;
  return (
    <>
      <div className="pane-content scrolls" aria-busy={query.loading}>
        <table className="profile" aria-label="Profile">
          <thead>
            <tr>
              {HEADINGS.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {data.columns.map(({ column, nulls, distinct, min, max, sum }) => (
              <tr key={column.name}>
                <th scope="row">
                  <TypeIcon column={column} /> {column.name}
                </th>
                <td>
                  <code>{column.type}</code>
                </td>
                <td>
                  <meter aria-label="Filled" value={data.total - nulls} max={data.total || 1} />
                </td>
                <td>{formatCount(nulls)}</td>
                <td>{distinct !== null && formatCount(distinct)}</td>
                <td>{sum}</td>
                <td title={min ?? undefined}>{min}</td>
                <td title={max ?? undefined}>{max}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="pane-bar">
        <strong role="status">{plural(data.total, "row")}</strong>
        {data.on_sample_only && <SampleMark />}
        <span className="pane-note" />
        {query.loading && <Working label="Computing…" stop={query.stop} />}
      </div>
    </>
  );
}
