// CodeMirror is the page's largest library and the first rows don't need it, so it loads apart.
import { type ComponentProps, lazy, type ReactNode, Suspense } from "react";

const Editor = lazy(() => import("./ExpressionEditor"));
const Viewer = lazy(() => import("./SqlViewer"));

export function ExpressionEditor(props: ComponentProps<typeof Editor>): ReactNode {
  return (
    <div className="expression" data-tall={props.tall}>
      <Suspense fallback={<pre>{props.value}</pre>}>
        <Editor {...props} />
      </Suspense>
    </div>
  );
}

export function SqlViewer(props: ComponentProps<typeof Viewer>): ReactNode {
  return (
    <Suspense>
      <Viewer {...props} />
    </Suspense>
  );
}
