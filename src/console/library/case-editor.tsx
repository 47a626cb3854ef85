import './library.css';
import { Button, SimpleGrid, Stack, TagsInput, Textarea, TextInput } from '@mantine/core';
import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import { type Dispatch, memo, type ReactNode, type SetStateAction, useCallback, useState } from 'react';
import type { WrittenFragment as Step } from '../api/generated.js';
import { IconButton } from '../ui/page.js';
import { type Conditions, CONDITIONS, type Draft, NEW_STEP } from './draft.js';

type SetDraft = Dispatch<SetStateAction<Draft>>;
type EditSteps = (change: (steps: Step[]) => Step[]) => void;

interface StepRowProps {
  readonly step: Step;
  readonly at: number;
  readonly isLast: boolean;
  readonly noun: string;
  readonly edit: EditSteps;
}

const StepRow = memo(({ step, at, isLast, noun, edit }: StepRowProps): ReactNode => {
  const name = `${noun} ${at + 1}`;
  const field = (key: 'action' | 'expected' | 'data', label: string, placeholder: string): ReactNode => (
    <Textarea
      autosize
      required={key === 'action' && Boolean(step.expected || step.data)}
      aria-label={`${label} of ${name}`}
      placeholder={placeholder}
      value={step[key] ?? ''}
      onChange={({ target: { value } }) => edit((steps) => steps.with(at, { ...step, [key]: value }))}
    />
  );
  const swap = (other: number) => () => edit((steps) => steps.with(at, steps[other]!).with(other, step));
  return (
    <div className="step-row">
      <span className="step-number figure" title={step.place ?? undefined}>
        {at + 1}
      </span>
      <Stack gap={4}>
        {field('action', 'Action', 'Click "Sign in"')}
        {step.data !== null && field('data', 'Test data', 'Test data')}
        {step.place && <span className="step-place muted small">From {step.place}</span>}
      </Stack>
      {field('expected', 'Expected outcome', 'Expected outcome, if any')}
      <span>
        <IconButton icon={ArrowUp} label={`Move ${name} up`} disabled={at === 0} onClick={swap(at - 1)} />
        <IconButton icon={ArrowDown} label={`Move ${name} down`} disabled={isLast} onClick={swap(at + 1)} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => edit((steps) => steps.toSpliced(at, 1))} />
      </span>
    </div>
  );
});

function Steps({
  list,
  steps,
  setDraft,
}: {
  list: 'steps' | 'background';
  steps: Step[];
  setDraft: SetDraft;
}): ReactNode {
  const edit = useCallback<EditSteps>(
    (change) => setDraft((draft) => ({ ...draft, [list]: change(draft[list]) })),
    [list, setDraft],
  );
  const noun = list === 'steps' ? 'step' : 'background step';
  return (
    <Stack gap={6}>
      <div className="step-row eyebrow" aria-hidden>
        <span />
        <span>{list === 'steps' ? 'Action' : 'Background'}</span>
        <span>Expected outcome</span>
      </div>
      {steps.map((step, at) => (
        <StepRow key={at} step={step} at={at} isLast={at === steps.length - 1} noun={noun} edit={edit} />
      ))}
      <Button
        variant="default"
        size="xs"
        ml={30}
        mr="auto"
        leftSection={<Plus size={14} />}
        onClick={() => edit((all) => [...all, NEW_STEP])}
      >
        Add a {noun}
      </Button>
    </Stack>
  );
}

export function CaseEditor({ draft, setDraft }: { draft: Draft; setDraft: SetDraft }): ReactNode {
  const set = (part: Partial<Draft>): void => setDraft({ ...draft, ...part });
  const lists = Object.keys(CONDITIONS) as Conditions[];
  const [hadConditions] = useState(lists.some((list) => draft[list].length > 0));
  return (
    <Stack>
      <TextInput
        label="Title"
        required
        withAsterisk={false}
        value={draft.title}
        onChange={({ target }) => set({ title: target.value })}
      />
      {draft.background.length > 0 && <Steps list="background" steps={draft.background} setDraft={setDraft} />}
      <Steps list="steps" steps={draft.steps} setDraft={setDraft} />
      <details open={hadConditions}>
        <summary className="muted">Conditions, criteria and tags</summary>
        <SimpleGrid cols={{ base: 1, md: 2 }} mt="xs" spacing="sm">
          {lists.map((list) => (
            <Textarea
              key={list}
              label={CONDITIONS[list]}
              placeholder="One on each line"
              autosize
              value={draft[list].join('\n')}
              onChange={({ target }) => set({ [list]: target.value.split('\n') })}
            />
          ))}
          <Textarea
            label="Description"
            autosize
            value={draft.description ?? ''}
            onChange={({ target }) => set({ description: target.value })}
          />
          <TagsInput label="Tags" placeholder="Add a tag" value={draft.tags} onChange={(tags) => set({ tags })} />
        </SimpleGrid>
      </details>
    </Stack>
  );
}
