import { SegmentedControl, TextInput } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { EntryType, LogView } from '../api/generated.js';
import { count, options } from '../ui/format.js';
import { THREADS } from './log-entry.js';
import { LogList } from './log-list.js';
import type { Choice } from './scenes.js';
import type { RunRecord } from './use-run.js';

const VIEWS: LogView[] = ['QUIET', 'DETAILED', 'RAW'];
const TYPES = Object.keys(THREADS) as EntryType[];

interface LogPaneProps extends Choice {
  readonly record: RunRecord;
}

export function LogPane({ record: { run, steps, entries, isWhole }, chosen, ...choice }: LogPaneProps): ReactNode {
  const [view, setView] = useLocalStorage<LogView>({
    key: 'log-view',
    defaultValue: 'DETAILED',
    getInitialValueInEffect: false,
  });
  const [hidden, setHidden] = useState<EntryType[]>([]);
  const [search, setSearch] = useState('');

  // The chosen entry shows whatever the filters say, so that a link always leads to it.
  const shown = useMemo(() => {
    const [views, sought] = [VIEWS.slice(0, VIEWS.indexOf(view) + 1), search.trim().toLowerCase()];
    return entries.filter(
      ({ seq, type, view, text }) =>
        seq === chosen ||
        (views.includes(view) && !hidden.includes(type) && (!sought || text.toLowerCase().includes(sought))),
    );
  }, [entries, view, hidden, search, chosen]);

  return (
    <section className="pane" aria-label="Action log">
      <header className="pane-head">
        <h2>Action log</h2>
        <span className="muted small figure caption">
          {isWhole ? `${count(shown.length)} of ${count(entries.length)}` : 'Loading the rest…'}
        </span>
        <SegmentedControl
          size="xs"
          aria-label="How much to show"
          data={options(VIEWS)}
          value={view}
          onChange={setView}
        />
      </header>
      <div className="log-filters">
        {TYPES.map((type) => (
          <button
            key={type}
            type="button"
            className="pill"
            data-tone={THREADS[type].tone}
            aria-pressed={!hidden.includes(type)}
            onClick={() =>
              setHidden(hidden.includes(type) ? hidden.filter((other) => other !== type) : [...hidden, type])
            }
          >
            {THREADS[type].label}
          </button>
        ))}
        <TextInput
          type="search"
          size="xs"
          flex="1 1 100%"
          aria-label="Search the log"
          placeholder="Search the log"
          leftSection={<Search size={13} />}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <LogList run={run} steps={steps} shown={shown} isRaw={view === 'RAW'} {...choice} chosen={chosen} />
    </section>
  );
}
