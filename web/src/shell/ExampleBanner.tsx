import { ArrowLeft, FlaskConical, FolderPlus, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { backToProject, keepExample, visitExample } from "../state/examples";
import { report, useStore } from "../state/store";
import { Button } from "../ui/controls";

export function ExampleBanner(): ReactNode {
  const example = useStore((state) => state.scratch?.example);
  if (!example) return null;
  return (
    <section className="banner example-banner" aria-label="Example" data-severity="info">
      <FlaskConical size={15} />
      <p>
        <strong>{example.title}</strong> is a scratch copy. Change it and run it: nothing is saved,
        and your project is not affected.
      </p>
      <Button icon={RotateCcw} look="small" onClick={() => visitExample(example.name)}>
        Reset
      </Button>
      <Button icon={FolderPlus} look="small" onClick={() => keepExample().catch(report)}>
        Keep as a project
      </Button>
      <Button icon={ArrowLeft} look="primary" onClick={() => backToProject().catch(report)}>
        Back to my project
      </Button>
    </section>
  );
}
