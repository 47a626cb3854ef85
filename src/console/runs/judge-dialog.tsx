import { Fieldset, Group, Radio, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type ReviewableFragment, RunJudgeDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { DialogButton, type Fields } from '../ui/forms.js';

/** For a workflow's test whose rubric no model has scored. */
export function JudgeButton({
  run: { id, recordHash, workflow },
  signed,
}: {
  run: ReviewableFragment;
  signed?: () => void;
}): ReactNode {
  if (!workflow?.needsJudge) return null;
  const send = (fields: Fields): Promise<void> => {
    const items = workflow.rubric.map((_, at) => ({
      met: fields.text(`met-${at}`) === 'yes',
      reason: fields.text(`reason-${at}`),
    }));
    return mutate(RunJudgeDocument, { input: { runId: id, recordHash, items } }).then(signed);
  };
  return (
    <DialogButton
      label="Score the rubric"
      look="main"
      title="Score the rubric"
      about="The run passes if every item holds. This signs it off."
      verb="Sign off"
      send={send}
    >
      {workflow.rubric.map((item, at) => (
        <Fieldset key={at} legend={item} p="sm">
          <Group mb="xs">
            <Radio name={`met-${at}`} value="yes" label="It holds" required />
            <Radio name={`met-${at}`} value="no" label="It does not" />
          </Group>
          <TextInput name={`reason-${at}`} aria-label="Why" placeholder="Why" required />
        </Fieldset>
      ))}
    </DialogButton>
  );
}
