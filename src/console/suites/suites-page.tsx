import { Button, Group } from '@mantine/core';
import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { SuitesDocument } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { suiteLink } from '../runs/links.js';
import { SearchParam, useParams } from '../ui/address.js';
import { count, dollars, duration } from '../ui/format.js';
import { Page, Time } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { SuiteProgress, SuiteStatus } from './suite-parts.js';

export function SuitesPage(): ReactNode {
  const search = useParams().search?.trim() || null;
  const pages = usePages(SuitesDocument, { search }, ({ suites }) => suites, { live: true, everyMs: 5_000 });
  const empty = (
    <Empty
      icon={Layers}
      title={search ? 'No suite fits the search' : 'No suites yet'}
      action={
        <Button component={Link} href="/library" variant="default">
          Open the library
        </Button>
      }
    >
      Choose several cases in the library and run them together, or run a folder from the command line.
    </Empty>
  );
  return (
    <Page title="Suites" about="Tests that were run together">
      <Group>
        <SearchParam label="Search by title" />
      </Group>
      <div className="card">
        <PagedTable
          label="Suites"
          pages={pages}
          empty={empty}
          columns={[
            {
              head: 'Suite',
              cell: ({ id, title, startedBy, environment, build }) => (
                <Named
                  name={title}
                  href={suiteLink(id)}
                  about={[startedBy.name, environment, build && `build ${build}`].filter(Boolean).join(' · ')}
                />
              ),
            },
            { head: 'Result', cell: (suite) => <SuiteStatus suite={suite} /> },
            { head: 'Tests', cell: (suite) => <SuiteProgress suite={suite} /> },
            {
              head: 'Signed off',
              end: true,
              wide: true,
              cell: ({ signedOff, counts }) => `${count(signedOff)} of ${count(counts.total)}`,
            },
            { head: 'Duration', end: true, wide: true, cell: ({ durationMs }) => duration(durationMs) },
            { head: 'Cost', end: true, wide: true, cell: ({ costUsd }) => dollars(costUsd) },
            { head: 'Started', end: true, cell: ({ startedAt }) => <Time at={startedAt} /> },
          ]}
        />
      </div>
    </Page>
  );
}
