import { NativeSelect, SegmentedControl, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import {
  FailureType,
  OverrideReason,
  type ReviewableFragment,
  RunOverrideDocument,
  type Verdict,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { everyOption, words } from '../ui/format.js';
import { type Fields, FormDialog } from '../ui/forms.js';
import { toneOf } from '../ui/pills.js';

/** A stop or a fault of the platform is not a model's doing, whatever models took part. */
function whoseVerdict({ failure, origin, modelCalls }: ReviewableFragment): string {
  if (origin === 'REPORTED') return 'reported';
  return modelCalls > 0 && failure?.type !== 'STOPPED_MANUALLY' && failure?.type !== 'PLATFORM_ERROR'
    ? "AI's"
    : "run's";
}

export function ownVerdictOf(run: ReviewableFragment): string {
  const { verdict, failure } = run;
  return `The ${whoseVerdict(run)} verdict: ${verdict ? words(verdict) : 'none'}${failure ? ` (${words(failure.type)})` : ''}`;
}

interface OverrideDialogProps {
  readonly run: ReviewableFragment;
  readonly close: () => void;
  readonly signed?: () => void;
}

export function OverrideDialog({ run: current, close, signed }: OverrideDialogProps): ReactNode {
  // The record as it was when the dialog opened, so that a review that arrives meanwhile is not signed over unseen.
  const [run] = useState(current);
  const [verdict, setVerdict] = useState<Verdict>((run.finalVerdict ?? run.verdict) === 'FAIL' ? 'PASS' : 'FAIL');
  async function send(fields: Fields): Promise<void> {
    const why = { reason: fields.text<OverrideReason>('reason'), notes: fields.text('notes') };
    const failureType = fields.optional<FailureType>('failureType');
    await mutate(RunOverrideDocument, {
      input: { runId: run.id, recordHash: run.recordHash, verdict, failureType, ...why },
    });
    signed?.();
  }
  return (
    <FormDialog
      title="Override the verdict"
      about="The first verdict stays in the record, beside yours."
      verb="Save override"
      send={send}
      close={close}
    >
      <div className="notice" data-tone={toneOf(run.verdict ?? 'PENDING')}>
        <div>
          <b>{ownVerdictOf(run)}</b>
          <div className="written">{run.failure?.reason ?? run.title}</div>
        </div>
      </div>
      <SegmentedControl<Verdict>
        aria-label="Your verdict"
        value={verdict}
        onChange={setVerdict}
        data={[
          { value: 'PASS', label: 'It should pass' },
          { value: 'FAIL', label: 'It should fail' },
        ]}
      />
      {verdict === 'FAIL' && (
        <NativeSelect
          name="failureType"
          label="Failure type"
          data={everyOption(FailureType)}
          defaultValue={FailureType.ExpectedFailure}
        />
      )}
      <NativeSelect
        name="reason"
        label="Reason"
        data={everyOption(OverrideReason)}
        defaultValue={whoseVerdict(run) === "run's" ? OverrideReason.Other : OverrideReason.AiMisjudged}
      />
      <Textarea
        name="notes"
        label="Notes"
        placeholder="What did you see that the run did not?"
        required
        withAsterisk={false}
        autosize
        minRows={3}
        maxRows={10}
        data-autofocus
      />
    </FormDialog>
  );
}
