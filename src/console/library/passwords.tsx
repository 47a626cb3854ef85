import { Radio, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { PasswordChoice } from '../api/generated.js';
import { isProblem } from '../api/http.js';
import type { Fields } from '../ui/forms.js';

type Send = (fields: Fields, passwords: PasswordChoice) => Promise<unknown>;

/** Gives a form's sender, and a question that appears once the server has found a likely password. */
export function usePasswordChoice(send: Send): [send: (fields: Fields) => Promise<unknown>, question: ReactNode] {
  const [isAsked, setAsked] = useState(false);
  return [
    (fields) =>
      send(fields, fields.optional<PasswordChoice>('passwords') ?? 'REFUSE').catch((error: unknown) => {
        if (isProblem(error, 'LIKELY_PASSWORD')) setAsked(true);
        throw error;
      }),
    isAsked && (
      <Stack className="notice" data-tone="warn" gap={8} role="radiogroup" aria-label="What to do with the password">
        <Radio
          name="passwords"
          value="MAKE_SECRET"
          label="Make the password a secret, and keep it out of the record"
          defaultChecked
        />
        <Radio name="passwords" value="KEEP" label="Keep it as text, for good, where everyone can read it" />
      </Stack>
    ),
  ];
}
