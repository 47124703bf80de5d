// Small controls used all over the page.
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from "react";

type IconButtonProps = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon size={15} />
    </button>
  );
}

type ButtonProps = ComponentProps<"button"> & {
  icon?: LucideIcon;
  look?: "primary" | "quiet" | "small" | "danger";
};

export function Button({ icon: Icon, look, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className="button" data-look={look} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

interface SegmentedProps<T extends string> {
  label: string;
  value: T | undefined;
  options: { value: T; label: string }[];
  onChange: (value: T) => void;
}

export function Segmented<T extends string>(props: SegmentedProps<T>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, label }) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

interface Draft {
  /** What has been typed and not yet committed. */
  draft: string | undefined;
  setDraft: (text: string | undefined) => void;
  commit: () => void;
}

/** Text that is sent when it is finished. A box that disappears counts as finished. */
export function useDraft(value: string, onCommit: (text: string) => void): Draft {
  const [draft, show] = useState<string>();
  const pending = useRef<() => void>(undefined);
  useEffect(() => () => pending.current?.(), []);
  const setDraft = (text: string | undefined): void => {
    pending.current = text === undefined || text === value ? undefined : () => onCommit(text);
    show(text);
  };
  const commit = (): void => {
    const send = pending.current;
    setDraft(undefined);
    send?.();
  };
  return { draft, setDraft, commit };
}

type CommitInputProps = Omit<ComponentProps<"input">, "value"> & {
  value: string;
  onCommit: (text: string) => void;
};

/** A box for a name: Enter or leaving it commits, and Escape takes the typing back. */
export function CommitInput({ value, onCommit, ...rest }: CommitInputProps): ReactNode {
  const { draft, setDraft, commit } = useDraft(value, onCommit);
  return (
    <input
      className="input"
      spellCheck={false}
      autoComplete="off"
      {...rest}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        if (event.key === "Escape") setDraft(undefined);
      }}
    />
  );
}

interface LabelledProps {
  label: string;
  help?: string;
  children: (id: string) => ReactNode;
}

export function Labelled({ label, help, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {children(id)}
      {help && <p className="field-help">{help}</p>}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon size={18} />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}
