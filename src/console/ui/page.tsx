import { ActionIcon, Anchor, CopyButton, Group, Stack, Text, Title, Tooltip } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Check, ChevronLeft, Copy, type LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Link } from 'wouter';
import { exactly, moment } from './format.js';

interface Headed {
  readonly title: string;
  readonly about?: ReactNode;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function useTitle(title: string): void {
  useDocumentTitle(`${title} · Testimony`);
}

export function Page({
  title,
  about,
  actions,
  children,
  back,
}: Headed & { back?: [label: string, href: string] }): ReactNode {
  useTitle(title);
  return (
    <Stack className="page" gap="md">
      <Group justify="space-between" align="flex-end" mb={4}>
        <div style={{ flex: '1 1 280px', minWidth: 0 }}>
          {back && (
            <Anchor
              component={Link}
              href={back[1]}
              c="dimmed"
              display="inline-flex"
              style={{ alignItems: 'center' }}
              ml={-4}
            >
              <ChevronLeft size={15} />
              {back[0]}
            </Anchor>
          )}
          <Title order={1} className="written">
            {title}
          </Title>
          {about && (
            <Text c="dimmed" mt={2} component="div">
              {about}
            </Text>
          )}
        </div>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

/** With `flush`, what it holds reaches its edges, as a table does. */
export function Card({ title, about, actions, children, flush }: Headed & { flush?: boolean }): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-head">
        <div>
          <Title order={2} id={id} className="written">
            {title}
          </Title>
          {about && (
            <Text c="dimmed" size="xs" mt={2} maw="80ch">
              {about}
            </Text>
          )}
        </div>
        {actions && (
          <Group gap="xs" wrap="nowrap" flex="none">
            {actions}
          </Group>
        )}
      </div>
      {children && <div className={flush ? undefined : 'card-body'}>{children}</div>}
    </section>
  );
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={exactly(at)}>
      {moment(at)}
    </time>
  );
}

export function To({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} href={href}>
      {children}
    </Anchor>
  );
}

interface IconButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly onClick: () => unknown;
  readonly disabled?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, disabled }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon
        aria-label={label}
        onClick={() => void onClick()}
        disabled={disabled}
        bg={disabled ? 'transparent' : undefined}
      >
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap" align={text.includes('\n') ? 'flex-start' : 'center'}>
      <pre className="code-block mono">{text}</pre>
      <CopyButton value={text}>
        {({ copied, copy }) => <IconButton icon={copied ? Check : Copy} label={`Copy ${label}`} onClick={copy} />}
      </CopyButton>
    </Group>
  );
}

export function Json({ value }: { value: unknown }): ReactNode {
  return <pre className="code-block mono">{JSON.stringify(value, null, 2)}</pre>;
}
