import { Radio, Group, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { type RunFactsFragment, RunReplyDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useMay } from '../api/hooks.js';
import { type Fields, Form } from '../ui/forms.js';
import { Notice } from '../ui/states.js';

export function Question({
  runId,
  question,
}: {
  runId: string;
  question: NonNullable<RunFactsFragment['question']>;
}): ReactNode {
  const { questionId, text, isSafetyCheck } = question;
  const send = (fields: Fields): Promise<unknown> => {
    const approved = isSafetyCheck ? fields.text('approved') === 'yes' : null;
    return mutate(RunReplyDocument, { input: { runId, questionId, approved, text: fields.text('text') } });
  };
  return (
    <section className="question" aria-label="The agent's question">
      <Notice tone="warn">
        <div role="alert">
          <b>{isSafetyCheck ? 'The provider asks for a safety check' : 'The agent has a question'}</b>
          <Text className="written" mb={8}>
            {text}
          </Text>
        </div>
        {useMay('ANSWER_THE_AGENT') ? (
          <Form verb="Send reply" send={send}>
            {isSafetyCheck && (
              <Group role="radiogroup" aria-label="May the agent go on?">
                <Radio name="approved" value="yes" label="Let it go on" required />
                <Radio name="approved" value="no" label="Decline" />
              </Group>
            )}
            <Textarea
              name="text"
              aria-label="Your reply"
              placeholder="Your reply is recorded and sent to the model, so give no password"
              autosize
              maxRows={4}
              required={!isSafetyCheck}
              flex="1 1 260px"
            />
          </Form>
        ) : (
          <span className="muted">The run waits until a tester or an admin answers.</span>
        )}
      </Notice>
    </section>
  );
}
