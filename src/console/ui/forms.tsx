import { Button, type ButtonProps, Group, Modal, Stack, Text, Textarea } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { checkSession, refreshAll } from '../api/cache.js';
import { newIdempotencyKey } from '../api/graphql.js';
import { Notice } from './states.js';

/** What a form held when it was sent. */
export class Fields {
  constructor(
    private readonly data: FormData,
    /** The same until the form has been sent with success. */
    readonly idempotencyKey: string,
  ) {}

  /** With any space around it, as a secret needs. */
  exact(name: string): string {
    return this.all(name)[0] ?? '';
  }

  text<Value extends string = string>(name: string): Value {
    return this.exact(name).trim() as Value;
  }

  optional<Value extends string = string>(name: string): Value | null {
    return this.text<Value>(name) || null;
  }

  all<Value extends string = string>(name: string): Value[] {
    return this.data.getAll(name) as Value[];
  }

  file(name: string): File | null {
    const file = this.data.get(name);
    return file instanceof File && file.name ? file : null;
  }

  has(name: string): boolean {
    return this.data.has(name);
  }
}

export function ReasonField(): ReactNode {
  return <Textarea name="reason" label="Reason" required data-autofocus />;
}

export function tell(message: string): void {
  notifications.show({ message, color: 'teal', autoClose: 3_000 });
}

/** Does something that needs no form, and tells why if it cannot. */
export function useDeed<Input = void>(deed: (input: Input) => Promise<unknown>): [(input: Input) => void, boolean] {
  const { mutate, isPending } = useMutation({
    mutationFn: deed,
    onSettled: () => void refreshAll(),
    onError: ({ message }) => notifications.show({ message, color: 'red', autoClose: 10_000 }),
  });
  return [mutate, isPending];
}

export function DeedButton({ deed, ...button }: ButtonProps & { deed: () => Promise<unknown> }): ReactNode {
  const [start, isPending] = useDeed(deed);
  return <Button variant="default" {...button} loading={isPending} onClick={() => start()} />;
}

interface FormProps {
  /** The label of the button that sends it. */
  readonly verb: string;
  readonly send: (fields: Fields) => Promise<unknown>;
  readonly children?: ReactNode;
  readonly danger?: boolean;
  /** Shows the values, and lets nobody change them. */
  readonly readOnly?: boolean;
  readonly beside?: ReactNode;
  /** The id of another form, whose fields are sent too. */
  readonly also?: string;
}

/** A refusal is shown in the form, which keeps all that was typed. Control and Enter sends it from any field. */
export function Form({ verb, send, children, danger, readOnly, beside, also }: FormProps): ReactNode {
  const [key, setKey] = useState(newIdempotencyKey);
  const { mutate, isPending, error } = useMutation({
    mutationFn: send,
    onSuccess: () => (setKey(newIdempotencyKey()), void refreshAll()),
    onError: checkSession,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React would carry the event from a dialog to a form that its button stands in.
        event.stopPropagation();
        const other = also ? document.forms.namedItem(also) : null;
        if (isPending || other?.reportValidity() === false) return;
        const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
        for (const [name, value] of other ? new FormData(other) : []) data.append(name, value);
        mutate(new Fields(data, key));
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
        event.stopPropagation();
        event.currentTarget.requestSubmit();
      }}
    >
      <Stack component="fieldset" gap="sm" m={0} p={0} bd={0} miw={0} {...{ disabled: readOnly }}>
        {children}
        {!readOnly && (
          <Stack gap="sm" className="form-end">
            {error && <Notice tone="bad">{error.message}</Notice>}
            <Group justify="flex-end" gap="xs">
              {beside}
              <Button type="submit" color={danger ? 'red' : undefined} loading={isPending}>
                {verb}
              </Button>
            </Group>
          </Stack>
        )}
      </Stack>
    </form>
  );
}

export interface DialogProps extends Pick<FormProps, 'verb' | 'children' | 'danger'> {
  readonly title: string;
  readonly about?: ReactNode;
  readonly send: FormProps['send'];
  /** What to show afterwards, such as a secret that is given only once. It keeps the dialog open. */
  readonly result?: ReactNode;
}

export function FormDialog({
  title,
  about,
  send,
  result,
  close,
  children,
  ...form
}: DialogProps & { close: () => void }): ReactNode {
  const [isSent, setSent] = useState(false);
  const sendAndClose = async (fields: Fields): Promise<void> => {
    await send(fields);
    if (result === undefined) close();
    else setSent(true);
  };
  return (
    <Modal
      opened
      onClose={close}
      title={title}
      size={500}
      closeOnClickOutside={false}
      styles={{ title: { fontWeight: 650 } }}
    >
      {isSent ? (
        <Stack gap="sm">
          {result}
          <Button onClick={close} ml="auto">
            Done
          </Button>
        </Stack>
      ) : (
        <Form
          {...form}
          send={sendAndClose}
          beside={
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
          }
        >
          {about && <Text c="dimmed">{about}</Text>}
          {children}
        </Form>
      )}
    </Modal>
  );
}

const LOOKS = {
  main: {},
  plain: { variant: 'default' },
  lead: { size: 'xs' },
  card: { variant: 'default', size: 'xs' },
  row: { variant: 'subtle', size: 'compact-xs' },
} satisfies Record<string, ButtonProps>;

/** A button that opens a form in a dialog. */
export function DialogButton({
  label,
  look = 'card',
  ...dialog
}: DialogProps & { label: string; look?: keyof typeof LOOKS }): ReactNode {
  const [opener, setOpener] = useState<HTMLElement | null>(null);
  const close = (): void => {
    setOpener(null);
    setTimeout(() => opener?.focus());
  };
  return (
    <>
      <Button
        {...LOOKS[look]}
        c={look === 'row' ? `var(--${dialog.danger ? 'bad' : 'accent'})` : undefined}
        onClick={({ currentTarget }) => setOpener(currentTarget)}
      >
        {label}
      </Button>
      {opener && <FormDialog {...dialog} close={close} />}
    </>
  );
}
