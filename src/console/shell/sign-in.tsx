import { Center, Code, Divider, Group, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { callForJson } from '../api/http.js';
import { Form } from '../ui/forms.js';
import logo from '../ui/logo.svg';
import { useTitle } from '../ui/page.js';
import { Notice } from '../ui/states.js';
import { beginSignOn, signIn } from './session.js';

export function SignIn({ problem }: { problem: string | undefined }): ReactNode {
  useTitle('Sign in');
  const { data: ways } = useQuery({
    queryKey: ['ways to sign in'],
    queryFn: () => callForJson<{ singleSignOn: boolean }>('/session'),
  });
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={400} gap="lg" className="sign-in">
        <Group gap="sm" justify="center">
          <img src={logo} alt="" width={34} height={34} />
          <Title order={1}>Sign in to Testimony</Title>
        </Group>
        <Stack className="card" p="lg">
          {problem && <Notice tone="bad">{problem}</Notice>}
          {ways?.singleSignOn && (
            <>
              <Form verb="Continue with single sign-on" send={(fields) => beginSignOn(fields.text('workspace'))}>
                <TextInput name="workspace" label="Workspace" placeholder="Leave empty for the first" />
              </Form>
              <Divider label="or" />
            </>
          )}
          <Form verb="Sign in" send={(fields) => signIn({ token: fields.text('token') }).then(() => location.reload())}>
            <PasswordInput
              name="token"
              label="API token"
              placeholder="tmy_…"
              required
              withAsterisk={false}
              autoComplete="current-password"
            />
          </Form>
        </Stack>
        <Text c="dimmed" ta="center">
          No token? Ask an admin for one, or run <Code>testimony console</Code> on the server for a link that signs you
          in.
        </Text>
      </Stack>
    </Center>
  );
}
