import { Button, CloseButton, Group, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { RunOrigin } from '../api/generated.js';
import { setParams, useParams } from '../ui/address.js';
import { everyOption, moment, words } from '../ui/format.js';
import { DialogButton, type Fields } from '../ui/forms.js';
import { Pill } from '../ui/pills.js';

const TEXTS = ['tag', 'environment', 'build', 'change', 'model', 'worker'];
const CODES = ['origin', 'finding', 'verdict', 'finalVerdict'];
const CHIPS = [
  ...TEXTS,
  'figure',
  'from',
  'to',
  'asOf',
  'caseId',
  'suiteId',
  'runId',
  'actorId',
  'promptVersion',
  ...CODES,
  'ended',
];
const FIXED: Partial<Record<string, string>> = {
  caseId: 'One case',
  suiteId: 'One suite',
  runId: 'One run',
  actorId: 'One member',
};

/** An instant as a field for a local date and time takes it. */
function localOf(instant: string | undefined): string {
  const time = new Date(instant ?? NaN);
  return isNaN(+time) ? '' : new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The filters that every list and figure shares, beyond those that a page has controls for. */
export function MoreFilters({ times = { from: 'From', to: 'Before' } }: { times?: Record<string, string> }): ReactNode {
  const params = useParams();
  function send(fields: Fields): Promise<void> {
    const instants = Object.keys(times).map((name) => [
      name,
      fields.text(name) && new Date(fields.text(name)).toISOString(),
    ]);
    setParams(
      Object.fromEntries([...[...TEXTS, 'origin'].map((name) => [name, fields.text(name)]), ...instants]) as Record<
        string,
        string
      >,
    );
    return Promise.resolve();
  }
  return (
    <DialogButton label="Filters" look="plain" title="Filters" verb="Apply" send={send}>
      <div style={{ display: 'grid', gridTemplateColumns: '1fr 1fr', gap: 12 }}>
        {Object.entries(times).map(([name, label]) => (
          <TextInput key={name} name={name} type="datetime-local" label={label} defaultValue={localOf(params[name])} />
        ))}
        {TEXTS.map((name) => (
          <TextInput key={name} name={name} label={words(name)} defaultValue={params[name]} />
        ))}
        <NativeSelect
          name="origin"
          label="Origin"
          data={[{ value: '', label: 'Any' }, ...everyOption(RunOrigin)]}
          defaultValue={params.origin}
        />
      </div>
    </DialogButton>
  );
}

export function FilterChips(): ReactNode {
  const params = useParams();
  const names = CHIPS.filter((name) => params[name]);
  if (names.length === 0) return null;
  function textOf(name: string): string {
    const value = params[name]!;
    if (name === 'figure') return params.label ?? 'From a figure';
    if (name === 'ended') return value === 'true' ? 'Ended' : 'Under way';
    if (CODES.includes(name)) return `${words(name)}: ${words(value)}`;
    const isTime = ['from', 'to', 'asOf'].includes(name) && !isNaN(Date.parse(value));
    return FIXED[name] ?? `${name === 'to' ? 'Before' : words(name)}: ${isTime ? moment(value) : value}`;
  }
  const remove = (some: string[]): void =>
    setParams(Object.fromEntries([...some, ...(some.includes('figure') ? ['label'] : [])].map((name) => [name, null])));
  return (
    <Group gap={6}>
      {names.map((name) => (
        <Pill key={name} tone="accent">
          {textOf(name)}
          <CloseButton
            size="xs"
            radius="xl"
            c="inherit"
            mr={-4}
            aria-label={`Remove the filter ${textOf(name)}`}
            onClick={() => remove([name])}
          />
        </Pill>
      ))}
      {names.length > 1 && (
        <Button size="compact-xs" variant="subtle" color="gray" onClick={() => remove(names)}>
          Clear
        </Button>
      )}
    </Group>
  );
}
