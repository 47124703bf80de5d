import type { ReactNode } from "react";

interface SectionProps {
  title: string;
  /** Shown when the section has nothing in it. Without one, an empty section is left out. */
  hint?: string;
  action?: ReactNode;
  children: ReactNode[];
}

export function Section({ title, hint, action, children }: SectionProps): ReactNode {
  if (children.length === 0 && !hint) return null;
  return (
    <section className="sidebar-section">
      <header>
        <h2 className="caption">{title}</h2>
        {action}
      </header>
      {children.length > 0 ? <ul>{children}</ul> : <p className="hint">{hint}</p>}
    </section>
  );
}
