import { Group, NativeSelect, Progress, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { ParseCancelDocument, ParseDocument, type ParseQuery, ParseSaveDocument } from '../api/generated.js';
import { mutate, onThisServer } from '../api/graphql.js';
import { useApi, useMay } from '../api/hooks.js';
import { dollars, plural, words } from '../ui/format.js';
import { DeedButton, DialogButton } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';
import { usePasswordChoice } from './passwords.js';
import { TestPlan } from './test-plan.js';

const POLL_MS = 400;
const MOST_WARNINGS = 8;

function SaveAll({ parse: { id, cases } }: ParseQuery): ReactNode {
  const [, navigate] = useLocation();
  const [send, question] = usePasswordChoice((_fields, passwords) =>
    mutate(ParseSaveDocument, { id, passwords }).then(() => navigate('/library')),
  );
  return (
    useMay('EDIT_CASES') && (
      <DialogButton
        label="Save them all"
        look="plain"
        title={`Save ${plural(cases.totalCount, 'case')}`}
        verb="Save"
        send={send}
        about="They go to the library as they were extracted, without edits made here. There you can run them together."
      >
        {question}
      </DialogButton>
    )
  );
}

/** What the model saw of a video, to hold its steps against. */
function Frames({ parse: { frames } }: ParseQuery): ReactNode {
  return (
    frames.nodes.length > 0 && (
      <div className="film small" role="group" aria-label="Frames of the video">
        {frames.nodes.map(({ place, url }, at) => (
          <a key={at} href={onThisServer(url)} target="_blank">
            <img src={onThisServer(url)} alt="The frame at" loading="lazy" />
            {place}
          </a>
        ))}
      </div>
    )
  );
}

function Cases({ parse }: ParseQuery): ReactNode {
  const { name, models, costUsd, warnings, cases } = parse;
  const [at, setAt] = useState(0);
  const about =
    models.length > 0
      ? `Read by ${models.join(', ')} (${dollars(costUsd)}). Now is the cheapest time to correct it.`
      : 'Read by its structure, with no model.';
  return (
    <TestPlan key={at} given={cases.nodes[at]!} about={about}>
      {cases.totalCount > 1 && (
        <Group align="flex-end" gap="xs">
          <NativeSelect
            flex={1}
            label={`${name} holds ${plural(cases.totalCount, 'case')}`}
            value={at}
            onChange={({ target }) => setAt(Number(target.value))}
            data={cases.nodes.map(({ title }, index) => ({ value: String(index), label: title }))}
          />
          <SaveAll parse={parse} />
        </Group>
      )}
      <Frames parse={parse} />
      {warnings.length > 0 && (
        <Notice tone="warn">
          {warnings.slice(0, MOST_WARNINGS).map(({ place, message }, index) => (
            <div key={index}>
              <b>{place}:</b> {message}
            </div>
          ))}
          {warnings.length > MOST_WARNINGS && (
            <details>
              <summary>{warnings.length - MOST_WARNINGS} more</summary>
              {warnings
                .slice(MOST_WARNINGS)
                .map(({ place, message }) => `${place}: ${message}`)
                .join(' ')}
            </details>
          )}
        </Notice>
      )}
    </TestPlan>
  );
}

function Outcome({ parse }: ParseQuery): ReactNode {
  const { id, name, state, stage, percent, failure, cases } = parse;
  if (state === 'WORKING') {
    return (
      <Card
        title={`Reading ${name}`}
        actions={
          <DeedButton size="xs" deed={() => mutate(ParseCancelDocument, { id })}>
            Cancel
          </DeedButton>
        }
      >
        <Stack gap={6}>
          <Progress value={percent ?? 100} animated aria-label="Progress of the reading" />
          <span className="muted" role="status">
            {words(stage ?? 'READING')}…
          </span>
        </Stack>
      </Card>
    );
  }
  if (failure) return <Notice tone="bad">{failure.message}</Notice>;
  if (cases.nodes.length === 0)
    return (
      <Notice tone="neutral">
        The reading was {state === 'CANCELLED' ? 'cancelled' : 'erased'}. Provide the test again.
      </Notice>
    );
  return <Cases parse={parse} />;
}

export function Extracted({ id }: { id: string }): ReactNode {
  const query = useApi(ParseDocument, { id }, { everyMs: POLL_MS, until: ({ parse }) => parse.state !== 'WORKING' });
  return <Loaded query={query}>{(data) => <Outcome {...data} />}</Loaded>;
}
