// An ARIA grid that draws only the rows and columns in view.
import type { Rows } from "@core/commands";
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type ReactNode,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { report } from "../state/store";
import { formatCount } from "../ui/format";
import { TypeIcon } from "../ui/icons";
import { columnWidths, numberWidth } from "./columnWidths";
import { type FetchPage, usePages } from "./usePages";

const ROW_HEIGHT = 26;
const HEADER_HEIGHT = 40;
/** Browsers cap an element's height, so beyond this one pixel of scrolling covers several. */
const MAX_HEIGHT = 8_000_000;
const OVERSCAN = 6;

function CellValue({ value }: { value: string | null | undefined }): ReactNode {
  if (value === undefined) return <span className="pending" />;
  return value === null ? <span className="null">NULL</span> : value;
}

interface GridProps {
  label: string;
  first: Rows;
  /** Without it, the grid shows only the rows in `first`. */
  fetchPage?: FetchPage;
  /** How many rows can be scrolled through, if not all. */
  count?: number;
}

export function Grid({ label, first, fetchPage, count = first.total }: GridProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLTableElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [active, setActive] = useState({ row: 0, column: 0 });
  const widths = useMemo(() => columnWidths(first), [first]);
  const gutter = Math.max(36, Math.ceil(numberWidth(formatCount(count))) + 6);

  const columns = useVirtualizer({
    horizontal: true,
    count: widths.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => widths[index] ?? 0,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 3,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it caches the widths
  useLayoutEffect(() => columns.measure(), [columns, widths]);

  const room = Math.max(0, (columns.scrollRect?.height ?? 0) - HEADER_HEIGHT);
  const fullHeight = count * ROW_HEIGHT;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scale = fullHeight > height ? (fullHeight - room) / (height - room) : 1;
  const scrolled = Math.min(scrollTop, Math.max(0, height - room));
  const top = scrolled * scale;
  const start = Math.max(0, Math.floor(top / ROW_HEIGHT) - OVERSCAN);
  const end = Math.min(count, Math.ceil((top + room) / ROW_HEIGHT) + OVERSCAN);
  const rowAt = usePages(first, fetchPage, start, end);

  const moveTo = (wantedRow: number, wantedColumn: number): void => {
    const row = Math.max(0, Math.min(count - 1, wantedRow));
    const column = Math.max(0, Math.min(widths.length - 1, wantedColumn));
    setActive({ row, column });
    columns.scrollToIndex(column);
    const visible = (scroller.current?.clientHeight ?? 0) - HEADER_HEIGHT;
    const wanted = Math.min(row * ROW_HEIGHT, Math.max(top, (row + 1) * ROW_HEIGHT - visible));
    scroller.current?.scrollTo({ top: wanted / scale });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { row, column } = active;
    const jump = event.ctrlKey || event.metaKey;
    const page = Math.floor(room / ROW_HEIGHT);
    const targets: Record<string, [number, number]> = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [jump ? 0 : row, 0],
      End: [jump ? count : row, widths.length],
    };
    const target = targets[event.key];
    if (target) {
      event.preventDefault();
      moveTo(...target);
    } else if (jump && event.key === "c" && getSelection()?.isCollapsed !== false) {
      navigator.clipboard.writeText(rowAt(row)?.[column] ?? "").catch(report);
    }
  };

  const inView = columns.getVirtualItems().flatMap(({ index, start: left, size: width }) => {
    const column = first.columns[index];
    return column ? [{ index, column, style: { left, width } }] : [];
  });
  const width = columns.getTotalSize();
  const drawRow = (row: number): ReactNode => {
    const values = rowAt(row);
    return (
      <tr key={row} aria-rowindex={row + 2} style={{ top: row * ROW_HEIGHT - top + scrolled }}>
        <th scope="row" aria-colindex={1} className="gutter" style={{ width: gutter }}>
          {formatCount(row + 1)}
        </th>
        {inView.map(({ index, column, style }) => (
          <td
            key={index}
            id={`${id}-${row}-${index}`}
            aria-colindex={index + 2}
            data-family={column.family}
            data-active={row === active.row && index === active.column}
            title={(values?.[index]?.length ?? 0) > 40 ? (values?.[index] ?? "") : undefined}
            style={style}
            onMouseDown={() => setActive({ row, column: index })}
          >
            <CellValue value={values?.[index]} />
          </td>
        ))}
      </tr>
    );
  };
  const activeInView = active.row >= start && active.row < end;
  return (
    <table
      ref={scroller}
      className="grid"
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's data grid pattern
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-readonly
      aria-rowcount={count + 1}
      aria-colcount={widths.length + 1}
      aria-activedescendant={activeInView ? `${id}-${active.row}-${active.column}` : undefined}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <thead style={{ width }}>
        <tr aria-rowindex={1}>
          <th aria-label="Row" aria-colindex={1} className="gutter" style={{ width: gutter }} />
          {inView.map(({ index, column, style }) => (
            <th
              key={index}
              scope="col"
              aria-colindex={index + 2}
              data-family={column.family}
              title={`${column.name} ${column.type}`}
              style={style}
            >
              <strong>
                <TypeIcon column={column} />
                <span>{column.name}</span>
              </strong>
              <code>{column.type}</code>
            </th>
          ))}
        </tr>
      </thead>
      <tbody style={{ width, height }}>
        {Array.from({ length: Math.max(0, end - start) }, (_, offset) => drawRow(start + offset))}
      </tbody>
    </table>
  );
}

/** A few rows inside a log or a dialog, in a box just tall enough for them. */
export function RowsBox({ label, rows }: { label: string; rows: Rows }): ReactNode {
  const count = rows.rows.length;
  return (
    <div className="rows-box">
      <div style={{ height: HEADER_HEIGHT + Math.min(count, 6) * ROW_HEIGHT + 10 }}>
        <Grid label={label} first={rows} count={count} />
      </div>
      {count < rows.total && (
        <p>
          The first {formatCount(count)} of {formatCount(rows.total)} rows
        </p>
      )}
    </div>
  );
}
