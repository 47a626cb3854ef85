import { Anchor, CopyButton, Group } from '@mantine/core';
import { Brain, ListTodo, type LucideIcon, MessageSquareText, MousePointerClick } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { EntryDetailDocument, type EntryDetailQuery, type EntryFragment, type EntryType } from '../api/generated.js';
import { type Loading, useApi } from '../api/hooks.js';
import { runLink } from '../runs/links.js';
import { clock, exactly, words } from '../ui/format.js';
import { Json } from '../ui/page.js';
import { Loaded, type Tone } from '../ui/states.js';

export const THREADS: Record<EntryType, { label: string; icon: LucideIcon; tone: Tone }> = {
  INSTRUCTION: { label: 'Instructions', icon: ListTodo, tone: 'accent' },
  ASSISTANT: { label: 'Assistant', icon: MessageSquareText, tone: 'good' },
  ACTION: { label: 'Actions', icon: MousePointerClick, tone: 'info' },
  REASONING: { label: 'Reasoning', icon: Brain, tone: 'plum' },
};

const BY_PEOPLE = [
  'StopRequested',
  'RunPaused',
  'RunResumed',
  'OperatorReplied',
  'RunReviewed',
  'ChangeLinked',
  'BlobsErased',
];

interface Place {
  readonly runId: string;
  readonly seq: number;
}

/** Read for one entry at a time, which keeps a long log light. */
function useDetail({ runId, seq }: Place): Loading<EntryDetailQuery> {
  return useApi(EntryDetailDocument, { id: runId, after: String(seq - 1) }, { fixed: true });
}

function Actor(place: Place): ReactNode {
  const actor = useDetail(place).data?.run.log.nodes[0]?.actor;
  return actor && ` · ${actor.name}`;
}

function Payload(place: Place): ReactNode {
  const query = useDetail(place);
  return (
    <Loaded query={query}>
      {({ run }) =>
        run.log.nodes.map(({ actor, hash, data }) => (
          <Json key={hash} value={{ by: actor?.name ?? 'Testimony', hash, data }} />
        ))
      }
    </Loaded>
  );
}

function Detail({ runId, seq, isRaw }: Place & { isRaw: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isRaw);
  return (
    <div className="entry-detail small">
      <Group gap="sm">
        <CopyButton value={location.origin + runLink(runId, seq)}>
          {({ copied, copy }) => (
            <Anchor component="button" onClick={copy}>
              {copied ? 'Copied' : 'Copy link'}
            </Anchor>
          )}
        </CopyButton>
        <Anchor component="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Hide the event' : 'Show the event'}
        </Anchor>
      </Group>
      {isOpen && <Payload runId={runId} seq={seq} />}
    </div>
  );
}

interface LogEntryProps {
  readonly runId: string;
  readonly entry: EntryFragment;
  readonly stepLabel: string | null;
  readonly isChosen: boolean;
  readonly isRaw: boolean;
  readonly choose: (seq: number) => void;
}

export const LogEntry = memo(({ runId, entry, stepLabel, isChosen, isRaw, choose }: LogEntryProps): ReactNode => {
  const { seq, type, time, event, text, result } = entry;
  const { icon: Icon, tone, label } = THREADS[type];
  return (
    <div
      className="choice entry"
      data-chosen={isChosen || undefined}
      data-event={event}
      data-tone={result?.completed === false ? 'bad' : tone}
    >
      <a
        href={runLink(runId, seq)}
        aria-current={isChosen || undefined}
        draggable={false}
        onClick={(click) => {
          if (click.ctrlKey || click.metaKey || click.shiftKey) return;
          click.preventDefault();
          choose(seq);
        }}
      >
        <Icon size={15} className="toned" role="img" aria-label={label} />
        <span>
          <span className="entry-meta muted">
            <span>
              <b className="toned">{isRaw ? event : event === 'EntryReported' ? label : words(event)}</b>
              {BY_PEOPLE.includes(event) && <Actor runId={runId} seq={seq} />}
              {stepLabel && ` · ${stepLabel}`}
            </span>
            <span className="figure" title={exactly(time)}>
              {clock(time)} · #{seq}
            </span>
          </span>
          <span className="entry-text written">{text}</span>
        </span>
      </a>
      {isChosen && <Detail runId={runId} seq={seq} isRaw={isRaw} />}
    </div>
  );
});
