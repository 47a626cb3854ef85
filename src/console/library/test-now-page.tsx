import './library.css';
import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { CaseDocument } from '../api/generated.js';
import { useApi } from '../api/hooks.js';
import { useParams } from '../ui/address.js';
import { Card, Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { BLANK } from './draft.js';
import { Extracted } from './extracted.js';
import { Engines, Target, WorkerChoice } from './run-settings.js';
import { Source } from './source.js';
import { SETTINGS_FORM, TestPlan } from './test-plan.js';

function Saved({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi(CaseDocument, { id }, { fresh: true })}>
      {({ case: saved }) => (
        <TestPlan given={saved} saved={saved} about={`Version ${saved.version}, from the library.`} />
      )}
    </Loaded>
  );
}

function Steps(): ReactNode {
  const params = useParams();
  if (params.parse) return <Extracted key={params.parse} id={params.parse} />;
  if (params.case) return <Saved key={params.case} id={params.case} />;
  if (params.blank)
    return (
      <TestPlan given={BLANK} about="Give at least one expected outcome: a run that checks nothing does not pass." />
    );
  return (
    <Card
      title="2. Review the steps, and run"
      about="The steps appear here once they are extracted. You can edit them before anything runs."
    />
  );
}

export function TestNowPage(): ReactNode {
  return (
    <Page title="Test now" about="From a prompt, a document, a video or a saved case">
      <div className="with-aside">
        <Stack>
          <Source />
          <Steps />
        </Stack>
        <Stack component="form" id={SETTINGS_FORM} onSubmit={(event) => event.preventDefault()}>
          <Card title="Application">
            <Target />
          </Card>
          <Card title="Worker">
            <WorkerChoice />
          </Card>
          <Card title="Engines" about="For this run only.">
            <Engines />
          </Card>
        </Stack>
      </div>
    </Page>
  );
}
