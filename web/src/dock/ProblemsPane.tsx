import type { Problem } from "@core/commands";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { showProblem } from "../state/edits";
import { useProblems } from "../state/queries";
import { Empty } from "../ui/controls";
import { SeverityIcon } from "../ui/icons";
import { FixButton } from "../ui/Message";
import { RowsBox } from "./Grid";

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  return (
    <ul className="problems" aria-label="Problems">
      {problems.map((problem) => (
        <li key={[problem.gem, problem.setting, problem.message].join()}>
          <div>
            <button type="button" onClick={() => showProblem(problem)}>
              <SeverityIcon severity={problem.severity} />
              <span>
                {problem.label && <strong>{problem.label}: </strong>}
                {problem.message}
              </span>
            </button>
            {problem.fix && <FixButton fix={problem.fix} />}
          </div>
          {problem.rows && <RowsBox label="Offending rows" rows={problem.rows} />}
        </li>
      ))}
    </ul>
  );
}

export function ProblemsPane(): ReactNode {
  const problems = useProblems();
  if (problems.length === 0)
    return <Empty icon={CircleCheck} title="No problems in this pipeline" />;
  return (
    <div className="pane-content scrolls">
      <ProblemList problems={problems} />
    </div>
  );
}
