import { Button } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ListFilter } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { EntryFragment } from '../api/generated.js';
import { Empty } from '../ui/states.js';
import { useKeys } from '../ui/use-keys.js';
import { LogEntry } from './log-entry.js';
import { type Choice, indexAt } from './scenes.js';
import type { RunRecord } from './use-run.js';

const USUAL_ROW_PX = 52;
const NEAR_END_PX = 40;

interface LogListProps extends Choice, Pick<RunRecord, 'run' | 'steps'> {
  readonly shown: readonly EntryFragment[];
  readonly isRaw: boolean;
}

/** Draws only the entries in view. It is drawn again at each scroll, so it holds nothing else. */
export function LogList({ run, steps, shown, isRaw, chosen, focus, choose }: LogListProps): ReactNode {
  const [wantsEnd, setWantsEnd] = useState(!run.endedAt);
  const isFollowing = wantsEnd && chosen === null;
  const labels = useMemo(() => new Map(steps.map(({ key, label }) => [key, label])), [steps]);
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const list = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_ROW_PX,
    getItemKey: useCallback((index: number) => shown[index]!.seq, [shown]),
    overscan: 6,
  });
  const height = list.getTotalSize();
  const at = focus === null ? -1 : indexAt(shown, focus);

  useEffect(() => {
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    // An entry in view stays under the pointer that chose it.
    if (at >= 0) list.scrollToIndex(at, { align: at < startIndex || at >= endIndex ? 'center' : 'auto' });
  }, [at, list]);
  useEffect(() => void (isFollowing && scroller.current?.scrollTo({ top: height })), [isFollowing, height]);

  const move = (by: number) => (): void => choose(shown[at + by]?.seq ?? chosen);
  useKeys({ j: move(1), k: move(-1) });

  /** Scrolling back leaves the end, and scrolling to it follows again. */
  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) setWantsEnd(true);
    else if (scrollTop < lastTop.current - NEAR_END_PX / 2) setWantsEnd(false);
    lastTop.current = scrollTop;
  }

  return (
    <>
      <div
        className="pane-scroll log"
        ref={scroller}
        tabIndex={0}
        role="group"
        aria-label="Entries"
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
      >
        {shown.length === 0 && (
          <Empty icon={ListFilter} title="No entry fits">
            Turn a type back on, clear the search, or show more.
          </Empty>
        )}
        <ol style={{ height }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const entry = shown[index]!;
            return (
              <li
                key={key}
                data-index={index}
                ref={list.measureElement}
                style={{ top: start }}
                aria-posinset={index + 1}
                aria-setsize={shown.length}
              >
                <LogEntry
                  runId={run.id}
                  entry={entry}
                  stepLabel={entry.step && (labels.get(entry.step) ?? entry.step)}
                  isChosen={entry.seq === chosen}
                  isRaw={isRaw}
                  choose={choose}
                />
              </li>
            );
          })}
        </ol>
      </div>
      {!run.endedAt && !isFollowing && (
        <Button
          className="follow"
          size="xs"
          radius="xl"
          leftSection={<ArrowDown size={14} />}
          onClick={() => (choose(null), setWantsEnd(true))}
        >
          Follow the run
        </Button>
      )}
    </>
  );
}
