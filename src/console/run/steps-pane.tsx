import { Anchor, Group, Progress, Stack } from '@mantine/core';
import { memo, type ReactNode, useEffect, useRef } from 'react';
import type { ProgressFragment, RunFactsFragment, StepFragment } from '../api/generated.js';
import { duration, plural, words } from '../ui/format.js';
import { StatusIcon, toneOf } from '../ui/pills.js';
import { Notice } from '../ui/states.js';

const HEADINGS: Partial<Record<StepFragment['kind'], string>> = {
  PRECONDITION: 'Preconditions',
  POSTCONDITION: 'Postconditions',
  PASS_CRITERION: 'Pass criteria: must hold',
  FAIL_CRITERION: 'Fail criteria: must not hold',
};

function headingOf({ phase, kind }: StepFragment): string {
  return phase === 'TEST' ? (HEADINGS[kind] ?? 'Test steps') : words(phase);
}

function Counters({ counters }: Pick<ProgressFragment, 'counters'>): ReactNode {
  const { passed, warned, failed, broken, skipped, remaining, total } = counters;
  const parts = [
    { label: 'passed', value: passed, colour: 'good', always: true },
    { label: 'unchecked', value: warned, colour: 'warn' },
    { label: 'failed', value: failed, colour: 'bad', always: true },
    { label: 'broken', value: broken, colour: 'plum' },
    { label: 'skipped', value: skipped, colour: 'neutral' },
  ];
  return (
    <div className="counters">
      <Progress.Root size={5} aria-hidden>
        {parts.map(({ label, value, colour }) => (
          <Progress.Section
            key={label}
            value={(100 * value) / total || 0}
            color={`var(--chart-${colour})`}
            withAria={false}
          />
        ))}
      </Progress.Root>
      <Group gap="2px 12px" mt={6} className="muted small figure">
        {parts.map(
          ({ label, value, always }) =>
            (always || value > 0) && (
              <span key={label}>
                <b>{value}</b> {label}
              </span>
            ),
        )}
        {remaining > 0 && (
          <span>
            <b>{remaining}</b> to run
          </span>
        )}
      </Group>
    </div>
  );
}

interface StepRowProps {
  readonly step: StepFragment;
  readonly isCurrent: boolean;
  readonly show: (key: string) => void;
}

const StepRow = memo(({ step, isCurrent, show }: StepRowProps): ReactNode => {
  const { key, label, action, expected, actual, status, engine, visit, startedAt, endedAt } = step;
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => void (isCurrent && row.current?.scrollIntoView({ block: 'nearest' })), [isCurrent]);
  const isAmiss = ['FAILED', 'BROKEN', 'WARN'].includes(status);
  const notes = [
    label,
    engine === 'MODEL' && 'AI',
    engine === 'RECORDED' && 'repeated from a recording',
    visit > 1 && `visit ${visit}`,
  ];
  return (
    <button
      type="button"
      ref={row}
      className="choice step"
      aria-current={isCurrent || undefined}
      onClick={() => show(key)}
    >
      <StatusIcon of={status} />
      <span>
        <span className="step-meta muted small">
          <span>{notes.filter(Boolean).join(' · ')}</span>
          {startedAt && endedAt && (
            <span className="figure">{duration(Date.parse(endedAt) - Date.parse(startedAt))}</span>
          )}
        </span>
        <span className="written">{action}</span>
        {expected && <span className="written muted small">Expected: {expected}</span>}
        {actual && (isAmiss || isCurrent) && (
          <span className="actual written small" data-tone={toneOf(status)}>
            {actual}
          </span>
        )}
      </span>
    </button>
  );
});

export function Findings({ run, choose }: { run: RunFactsFragment; choose: (seq: number) => void }): ReactNode {
  const { findings, issues, warnings } = run;
  if (findings.length + issues.length + warnings.length === 0) return null;
  return (
    <Stack gap={6} p={10} className="small" role="group" aria-label="Findings">
      {findings.map(({ kind, message, seqs }, at) => (
        <Notice key={at} tone="warn">
          <b>{words(kind)}.</b> {message}
          <Group gap="0 8px">
            {seqs.map((seq) => (
              <Anchor key={seq} component="button" underline="always" onClick={() => choose(seq)}>
                Entry {seq}
              </Anchor>
            ))}
          </Group>
        </Notice>
      ))}
      {issues.map(({ text }, at) => (
        <Notice key={at} tone="info">
          <b>The agent got past an issue.</b> {text}
        </Notice>
      ))}
      {warnings.map((warning) => (
        <Notice key={warning} tone="neutral">
          {warning}
        </Notice>
      ))}
    </Stack>
  );
}

interface StepsPaneProps extends Pick<ProgressFragment, 'counters'> {
  readonly steps: readonly StepFragment[];
  readonly current: string | null | undefined;
  readonly show: (key: string) => void;
  /** How many there are. They head the list, which may have scrolled on to a step. */
  readonly findings: number;
  readonly children: ReactNode;
}

export function StepsPane({ steps, counters, current, show, findings, children }: StepsPaneProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  return (
    <section className="pane" aria-label="Steps">
      <header className="pane-head">
        <h2>Steps and criteria</h2>
        {findings > 0 && (
          <button type="button" className="pill" data-tone="warn" onClick={() => list.current?.scrollTo({ top: 0 })}>
            {plural(findings, 'finding')}
          </button>
        )}
      </header>
      {steps.length > 0 && <Counters counters={counters} />}
      <div className="pane-scroll" ref={list} tabIndex={0} role="group" aria-label="List of steps">
        {children}
        {steps.length === 0 && <p className="muted step-heading">This run has no steps of its own. Read its log.</p>}
        {steps.map((step, at) => (
          <div key={step.id}>
            {(at === 0 || headingOf(steps[at - 1]!) !== headingOf(step)) && (
              <h3 className="eyebrow step-heading">{headingOf(step)}</h3>
            )}
            <StepRow step={step} isCurrent={step.key === current} show={show} />
          </div>
        ))}
      </div>
    </section>
  );
}
