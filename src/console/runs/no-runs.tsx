import { Button, Code } from '@mantine/core';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useMay } from '../api/hooks.js';
import { Empty } from '../ui/states.js';

export function TestNowButton(): ReactNode {
  return (
    useMay('START_RUNS') && (
      <Button component={Link} href="/test" leftSection={<Play size={15} />}>
        Test now
      </Button>
    )
  );
}

export function NoRuns(): ReactNode {
  const mayStart = useMay('START_RUNS');
  return (
    <Empty icon={Play} title="No runs yet" action={mayStart && <TestNowButton />}>
      {mayStart ? (
        <>
          Write a test in plain words, or run a file with <Code>testimony run</Code>.
        </>
      ) : (
        'Runs appear here as soon as a tester starts one.'
      )}
    </Empty>
  );
}
