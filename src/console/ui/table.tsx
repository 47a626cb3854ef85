import { Button, Group, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Pages } from '../api/hooks.js';
import { count } from './format.js';
import { Loaded } from './states.js';

export interface Column<Row> {
  /** Left out for a column of buttons. */
  readonly head?: string;
  /** Its heading is only for screen readers. */
  readonly quiet?: boolean;
  readonly cell: (row: Row) => ReactNode;
  /** Aligned to the end, as figures are. */
  readonly end?: boolean;
  /** Takes the room that the others leave. */
  readonly grow?: boolean;
  /** Shown only on a wide screen. */
  readonly wide?: boolean;
}

interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly (Column<Row> | false)[];
  readonly empty?: ReactNode;
}

function layoutOf<Row>({ head, end, wide, grow }: Column<Row>): object {
  return { 'data-end': end || !head || undefined, 'data-wide': wide, 'data-grow': grow };
}

export function Table<Row>({ label, columns, rows, empty }: TableProps<Row> & { rows: readonly Row[] }): ReactNode {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    <div style={{ overflowX: 'auto', position: 'relative' }} tabIndex={0} role="group" aria-label={label}>
      <table className="table">
        <thead>
          <tr>
            {shown.map((column, at) => (
              <th key={at} {...layoutOf(column)}>
                {column.head && !column.quiet ? (
                  column.head
                ) : (
                  <VisuallyHidden>{column.head ?? 'Actions'}</VisuallyHidden>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            // A row's open dialog must stay with that row when others come and go.
            <tr key={(row as { id?: string }).id ?? (row as { name?: string }).name ?? index}>
              {shown.map((column, at) => (
                <td key={at} {...layoutOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function ShowMore({ pages: { data = [], total, loadMore, isFetching } }: { pages: Pages<unknown> }): ReactNode {
  if (!loadMore) return null;
  return (
    <Group justify="space-between" px="md" py="xs" style={{ borderTop: '1px solid var(--line)' }}>
      <span className="muted small">
        {count(data.length)} {total === undefined ? 'shown' : `of ${count(total)}`}
      </span>
      <Button variant="default" size="xs" onClick={loadMore} loading={isFetching}>
        Show more
      </Button>
    </Group>
  );
}

export function PagedTable<Row>({ pages, ...table }: TableProps<Row> & { pages: Pages<Row> }): ReactNode {
  return (
    <>
      <Loaded query={pages}>{(rows) => <Table {...table} rows={rows} />}</Loaded>
      <ShowMore pages={pages} />
    </>
  );
}

const LONG_NAME = 60;

/** What a row is, with a line about it. With `href`, the whole row is a link. */
export function Named({ name, about, href }: { name: string; about?: ReactNode; href?: string }): ReactNode {
  return (
    <>
      {href ? (
        <Link href={href} className="row-link" title={name.length > LONG_NAME ? name : undefined}>
          <span className="two-lines">{name}</span>
        </Link>
      ) : (
        <span style={{ fontWeight: 550 }}>{name}</span>
      )}
      {about && <div className="muted small">{about}</div>}
    </>
  );
}
