import { Button, Group, Stack, Title } from '@mantine/core';
import { ImageOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RunToReviewQuery } from '../api/generated.js';
import { FramePicture } from '../runs/frame-picture.js';
import { runLink } from '../runs/links.js';
import { VerdictBar } from '../runs/verdict-bar.js';
import { words } from '../ui/format.js';
import { To } from '../ui/page.js';
import { StatusIcon } from '../ui/pills.js';
import { Empty, Notice } from '../ui/states.js';

/** Enough of a run to judge a plain case: what went wrong, or else how it ended. */
export function Preview({ run, signed }: RunToReviewQuery & { signed: () => void }): ReactNode {
  const steps = run.phases.flatMap((phase) => phase.steps);
  const telling =
    steps.find(({ status }) => status === 'FAILED' || status === 'BROKEN') ??
    steps.findLast(({ frame, phase }) => frame && phase === 'TEST');
  const [chosen, choose] = useState(telling);
  return (
    <>
      <Stack gap="sm" p="md" flex={1} mih={0} style={{ overflow: 'auto' }}>
        <Group justify="space-between" wrap="nowrap">
          <Title order={2} className="written">
            {run.title}
          </Title>
          <Button component={Link} href={runLink(run.id)} size="xs" variant="default" flex="none">
            Open the run
          </Button>
        </Group>
        {run.findings.map(({ kind, message, seqs }, at) => (
          <Notice key={at} tone="warn">
            <b>{words(kind)}.</b> {message}
            <div className="small">
              <To href={runLink(run.id, seqs[0])}>See it in the log</To>
            </div>
          </Notice>
        ))}
        <div className="preview">
          <div className="preview-screen">
            {chosen?.frame && !run.erasure ? (
              <FramePicture frame={chosen.frame} label={`The screen after ${chosen.label}`} />
            ) : (
              <Empty icon={ImageOff} title="No frame to show">
                Open the run to read its log.
              </Empty>
            )}
          </div>
          <div className="preview-steps">
            {steps.map((step) => (
              <button
                key={step.id}
                type="button"
                className="choice queued"
                aria-current={step.id === chosen?.id || undefined}
                onClick={() => choose(step)}
              >
                <StatusIcon of={step.status} />
                <span className="written small">
                  {step.kind !== 'STEP' && <span className="muted">{step.label}: </span>}
                  {step.action}
                  {step.expected && (
                    <span className="muted" style={{ display: 'block' }}>
                      Expected: {step.expected}
                    </span>
                  )}
                  {step.id === chosen?.id && step.actual && (
                    <b style={{ display: 'block', fontWeight: 550 }}>{step.actual}</b>
                  )}
                </span>
              </button>
            ))}
          </div>
        </div>
      </Stack>
      <VerdictBar run={run} signed={signed} />
    </>
  );
}
