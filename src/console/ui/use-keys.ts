import { useHotkeys } from '@mantine/hooks';

/** Single keys, which do nothing while someone types or a dialog is open. */
export function useKeys(keys: Record<string, (press: KeyboardEvent) => unknown>): void {
  useHotkeys(
    Object.entries(keys).map(([key, act]) => [key, (press) => document.querySelector('[aria-modal]') ?? act(press)]),
  );
}
