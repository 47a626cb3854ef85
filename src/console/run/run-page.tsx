import './run.css';
import { Group, Splitter, Title } from '@mantine/core';
import { useDebouncedValue, useMediaQuery } from '@mantine/hooks';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { useParams as usePathParams } from 'wouter';
import { type Phase, RunAtDocument, type StepFragment } from '../api/generated.js';
import { useApi } from '../api/hooks.js';
import { RunStatus } from '../runs/run-status.js';
import { VerdictBar } from '../runs/verdict-bar.js';
import { setParams, SETTLE_MS, useParams } from '../ui/address.js';
import { Time, useTitle } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Loaded, Notice } from '../ui/states.js';
import { LogPane } from './log-pane.js';
import { Question } from './question.js';
import { RunActions } from './run-actions.js';
import { ScreenPane } from './screen-pane.js';
import { StatusBar } from './status-bar.js';
import { Findings, StepsPane } from './steps-pane.js';
import { type RunRecord, useRun } from './use-run.js';
import { Verification } from './verification.js';
import { WorkflowNotes } from './workflow-notes.js';

const PHASES: Phase[] = ['SETUP', 'TEST', 'TEARDOWN'];
const startOf = ({ startedAt }: StepFragment): number => (startedAt ? Date.parse(startedAt) : Number.MAX_VALUE);

/** A workflow's nodes join the steps as the run comes to them, in any order. */
function asVisited(one: StepFragment, other: StepFragment): number {
  return PHASES.indexOf(one.phase) - PHASES.indexOf(other.phase) || startOf(one) - startOf(other);
}

interface PanesProps extends Record<'steps' | 'screen' | 'log', ReactNode> {
  /** The screen then starts small. */
  readonly isBlind: boolean;
}

function Panes({ steps, screen, log, isBlind }: PanesProps): ReactNode {
  const isWide = useMediaQuery('(width >= 1000px)', true, { getInitialValueInEffect: false });
  const look = {
    lineSize: 1,
    handleColor: 'var(--line)',
    withHandle: false,
    getHandleProps: () => ({ 'aria-label': 'Resize the panes' }),
  };
  return isWide ? (
    <Splitter key="wide" className="panes" {...look}>
      <Splitter.Pane defaultSize={isBlind ? 34 : 23} min={14}>
        {steps}
      </Splitter.Pane>
      <Splitter.Pane defaultSize={isBlind ? 20 : 48} min={20}>
        {screen}
      </Splitter.Pane>
      <Splitter.Pane defaultSize={isBlind ? 46 : 29} min={22}>
        {log}
      </Splitter.Pane>
    </Splitter>
  ) : (
    <Splitter key="tall" className="panes" orientation="vertical" {...look}>
      <Splitter.Pane defaultSize={isBlind ? 28 : 48} min={20}>
        {screen}
      </Splitter.Pane>
      <Splitter.Pane defaultSize={isBlind ? 72 : 52} min={20}>
        <Splitter h="100%" {...look}>
          <Splitter.Pane defaultSize={44} min={25}>
            {steps}
          </Splitter.Pane>
          <Splitter.Pane defaultSize={56} min={40}>
            {log}
          </Splitter.Pane>
        </Splitter>
      </Splitter.Pane>
    </Splitter>
  );
}

function RunView({ record }: { record: RunRecord }): ReactNode {
  const { run, entries } = record;
  useTitle(run.title);
  const linked = Number(useParams().entry);
  const [wanted, choose] = useState(linked || null);
  const entry = wanted === null ? undefined : entries[wanted - 1];
  const chosen = entry?.seq ?? null;
  const [settled] = useDebouncedValue(wanted, SETTLE_MS);
  useEffect(() => setParams({ entry: settled }), [settled]);

  const [isBlind] = useState(() => Boolean(run.endedAt) && record.isWhole && !entries.some(({ frame }) => frame));

  const then = useApi(
    RunAtDocument,
    { id: run.id, seq: settled! },
    { enabled: Boolean(settled && entries[settled - 1]), fixed: true, keep: true },
  );
  const past = entry && then.data?.runAt;
  const listed = past?.phases.flatMap((phase) => phase.steps) ?? record.steps;
  const steps = run.workflow ? listed.toSorted(asVisited) : listed;
  const inFocus = steps.find(({ status }) => ['RUNNING', 'FAILED', 'BROKEN'].includes(status));

  // A run that did not pass opens where it went wrong, and not at the end of its teardown.
  const fault = run.failure && inFocus && entries.findLast(({ step }) => step === inFocus.key);
  const focus = chosen ?? fault?.seq ?? null;

  // Through a reference, so that a new entry does not redraw every step.
  const latest = useRef(entries);
  latest.current = entries;
  const showStep = useCallback(
    (key: string) => choose((before) => latest.current.findLast(({ step }) => step === key)?.seq ?? before),
    [],
  );

  return (
    <div className="run">
      <header className="run-head">
        <Group gap="4px 8px">
          <Title order={1} fz={18} lineClamp={2} className="written" title={run.title}>
            {run.title}
          </Title>
          <RunStatus run={run} />
          {run.report && <Pill tone="warn">Reported, not observed</Pill>}
          {run.endedAt && <Verification run={run} enabled={record.isWhole} />}
          <span className="muted small">
            Started by {run.startedBy.name}, <Time at={run.startedAt} />
          </span>
        </Group>
        <RunActions run={run} />
      </header>
      <StatusBar run={run} progress={past ?? run} time={entry?.time} />
      {run.damaged && (
        <Notice tone="bad">
          An event of this run fails its checks, so trust nothing here. Have an admin run "testimony verify --store".
        </Notice>
      )}
      {entry && then.error && (
        <Notice tone="warn">The steps as they stood then could not be loaded. {then.error.message}</Notice>
      )}
      {run.question && <Question key={run.question.questionId} runId={run.id} question={run.question} />}
      <Panes
        isBlind={isBlind}
        steps={
          <StepsPane
            steps={steps}
            counters={(past ?? run).counters}
            current={entry ? entry.step : inFocus?.key}
            show={showStep}
            findings={run.findings.length}
          >
            <WorkflowNotes workflow={run.workflow} />
            <Findings run={run} choose={choose} />
          </StepsPane>
        }
        screen={<ScreenPane record={record} chosen={chosen} focus={focus} choose={choose} />}
        log={<LogPane record={record} chosen={chosen} focus={focus} choose={choose} />}
      />
      {run.endedAt && <VerdictBar run={run} />}
    </div>
  );
}

export function RunPage(): ReactNode {
  const { id } = usePathParams<{ id: string }>();
  return <Loaded query={useRun(id)}>{(record) => <RunView record={record} />}</Loaded>;
}
