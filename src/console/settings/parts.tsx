import { Text } from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';
import { useMay } from '../api/hooks.js';
import { DialogButton, type Fields, Form, tell } from '../ui/forms.js';
import { Copyable } from '../ui/page.js';
import { Notice } from '../ui/states.js';

export function useIsAdmin(): boolean {
  return useMay('MANAGE_THE_WORKSPACE');
}

/** Shown only to those who may change the workspace. */
export function AdminButton(props: ComponentProps<typeof DialogButton>): ReactNode {
  return useIsAdmin() && <DialogButton {...props} />;
}

/** A row's button that asks before it takes something away. */
export function Removal({
  verb,
  what,
  about,
  send,
}: {
  verb: string;
  what: string;
  about: string;
  send: () => Promise<unknown>;
}): ReactNode {
  return (
    <AdminButton label={verb} look="row" title={`${verb} ${what}?`} about={about} verb={verb} danger send={send} />
  );
}

export function SettingsForm({
  send,
  children,
}: {
  send: (fields: Fields) => Promise<unknown>;
  children: ReactNode;
}): ReactNode {
  return (
    <Form verb="Save" readOnly={!useIsAdmin()} send={(fields) => send(fields).then(() => tell('Saved.'))}>
      {children}
    </Form>
  );
}

export function ShownOnce({
  secret,
  what,
  children,
}: {
  secret: string;
  what: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <Notice tone="warn">Copy {what} now. It is shown only this once.</Notice>
      <Copyable text={secret} label={what} />
      {children && <Text c="dimmed">{children}</Text>}
    </>
  );
}
