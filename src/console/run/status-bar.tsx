import { Tooltip } from '@mantine/core';
import { useForceUpdate } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import type { ProgressFragment, RunFactsFragment } from '../api/generated.js';
import { changeLink, suiteLink } from '../runs/links.js';
import { count, dollars, duration, plural, words } from '../ui/format.js';
import { To } from '../ui/page.js';

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="eyebrow">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Elapsed({ since }: { since: string }): ReactNode {
  const redraw = useForceUpdate();
  useEffect(() => {
    const timer = setInterval(redraw, 500);
    return () => clearInterval(timer);
  }, [redraw]);
  return <span className="figure">{duration(Date.now() - Date.parse(since))}</span>;
}

function Models({ run: { layers, report } }: { run: RunFactsFragment }): ReactNode {
  if (report) return <Fact name="Reported by">{[report.agent, report.model].filter(Boolean).join(', ')}</Fact>;
  if (layers.length === 0) return <Fact name="Engine">Direct, no model</Fact>;
  const names = [...new Set(layers.map(({ model }) => model.name))];
  return names.map((name) => {
    const own = layers.filter(({ model }) => model.name === name);
    const spending = own.map(({ layer, modelCalls, costUsd }) => (
      <div key={layer}>
        {words(layer)}: {plural(modelCalls, 'call')}, {dollars(costUsd)}
      </div>
    ));
    return (
      <Fact key={name} name={names.length === 1 ? 'Model' : own.map(({ layer }) => words(layer)).join(', ')}>
        <Tooltip label={spending}>
          <span tabIndex={0}>{name}</span>
        </Tooltip>
      </Fact>
    );
  });
}

interface StatusBarProps {
  readonly run: RunFactsFragment;
  /** The run's, or as they stood at `time`. */
  readonly progress: ProgressFragment;
  readonly time: string | undefined;
}

export function StatusBar({ run, progress, time }: StatusBarProps): ReactNode {
  const { startedAt, endedAt, durationMs, build, environment, changes, restarts } = run;
  const taken =
    time && !run.report && (!endedAt || time < endedAt) ? Date.parse(time) - Date.parse(startedAt) : durationMs;
  return (
    <dl className="facts">
      <Models run={run} />
      {run.device && (
        <Fact name="Worker">
          {run.worker
            ? `${run.worker.name} (${run.worker.os})`
            : (run.requestedWorker ?? `Local ${run.device.toLowerCase()}`)}
        </Fact>
      )}
      <Fact name="Duration">{taken === null && !endedAt ? <Elapsed since={startedAt} /> : duration(taken)}</Fact>
      {!run.report && <Fact name="Tokens">{count(progress.tokens)}</Fact>}
      {!run.report && <Fact name="Cost">{dollars(progress.costUsd)}</Fact>}
      {run.saved.steps > 0 && (
        <Fact name="Saved">
          {dollars(run.saved.costUsd)} in {plural(run.saved.steps, 'step')}
        </Fact>
      )}
      {restarts > 0 && <Fact name="Restarts">{restarts}</Fact>}
      {(environment ?? run.baseUrl) && (
        <Fact name="Against">
          <span title={run.baseUrl ?? undefined}>{environment ?? run.baseUrl}</span>
        </Fact>
      )}
      {run.suite && run.suite.title !== run.title && (
        <Fact name="Suite">
          <To href={suiteLink(run.suite.id)}>{run.suite.title}</To>
        </Fact>
      )}
      {build && <Fact name="Build">{build}</Fact>}
      {changes.map((change) => (
        <Fact key={change} name="Change">
          <To href={changeLink(change)}>{change}</To>
        </Fact>
      ))}
    </dl>
  );
}
