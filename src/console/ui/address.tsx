import { NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useSearchParams } from 'wouter';

export type Params = Partial<Record<string, string>>;

/** A held key passes many values, and browsers limit how often the address may change. */
export const SETTLE_MS = 120;

/** An empty value takes its parameter out. */
export function setParams(changes: Record<string, string | number | null>): void {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === '') params.delete(name);
    else params.set(name, String(value));
  }
  navigate(location.pathname + (params.size > 0 ? `?${params}` : ''), { replace: true });
}

/** Filters and selections live in the address, so that every view has a link. */
export function useParams(): Params {
  const [params] = useSearchParams();
  return useMemo(() => Object.fromEntries(params), [params]);
}

export function SearchParam({ label, name = 'search' }: { label: string; name?: string }): ReactNode {
  const inAddress = useParams()[name] ?? '';
  const [typed, setTyped] = useState(inAddress);
  const apply = useDebouncedCallback((text: string) => setParams({ [name]: text }), 200);
  useEffect(() => setTyped(inAddress), [inAddress]);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={15} />}
      value={typed}
      onChange={({ target: { value } }) => (setTyped(value), apply(value))}
      flex="1 1 200px"
    />
  );
}

interface ChoiceProps {
  readonly name: string;
  readonly label: string;
  /** What it reads when the address does not have it. */
  readonly usual: string;
  readonly choices: { value: string; label: string }[];
}

export function ChoiceParam({ name, label, usual, choices }: ChoiceProps): ReactNode {
  return (
    <NativeSelect
      aria-label={label}
      data={[{ value: '', label: usual }, ...choices]}
      value={useParams()[name] ?? ''}
      onChange={({ target }) => setParams({ [name]: target.value })}
    />
  );
}
