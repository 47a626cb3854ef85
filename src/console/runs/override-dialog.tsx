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

export function ownVerdictOf({ verdict, failure, origin, modelCalls }: ReviewableFragment): string {
  const whose = origin === 'REPORTED' ? 'reported' : modelCalls > 0 ? "AI's" : "run's";
  return `The ${whose} verdict: ${verdict ? words(verdict) : 'none'}${failure ? ` (${words(failure.type)})` : ''}`;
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
        defaultValue={
          run.modelCalls > 0 || run.origin === 'REPORTED' ? OverrideReason.AiMisjudged : OverrideReason.Other
        }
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
