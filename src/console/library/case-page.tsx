import './library.css';
import { Button, Group, Stack } from '@mantine/core';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useParams as usePathParams } from 'wouter';
import {
  CaseArchiveDocument,
  CaseDocument,
  CaseEditDocument,
  type CaseQuery,
  CaseRestoreDocument,
  CaseVersionsDocument,
  RunsDocument,
  type WholeCaseFragment,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, useMay, usePages } from '../api/hooks.js';
import { linkTo } from '../runs/links.js';
import { RUN_COLUMNS } from '../runs/run-table.js';
import { setParams, useParams } from '../ui/address.js';
import { moment } from '../ui/format.js';
import { DeedButton, Form } from '../ui/forms.js';
import { Card, Page, To } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Loaded, Notice } from '../ui/states.js';
import { Named, ShowMore, Table } from '../ui/table.js';
import { CaseContent } from './case-content.js';
import { CaseEditor } from './case-editor.js';
import { contentOf, type Draft, isSynced } from './draft.js';
import { usePasswordChoice } from './passwords.js';

function Editing({ shown, latest, done }: { shown: WholeCaseFragment; latest: number; done: () => void }): ReactNode {
  const [draft, setDraft] = useState<Draft>(shown);
  const [basedOnVersion] = useState(latest);
  const [send, question] = usePasswordChoice(async (_fields, passwords) => {
    await mutate(CaseEditDocument, { input: { ...contentOf(draft), id: shown.id, basedOnVersion, passwords } });
    setParams({ version: null });
    done();
  });
  return (
    <Card
      title="Edit the case"
      about={`It is saved as version ${basedOnVersion + 1}. Earlier runs keep the version that they ran.`}
    >
      <Form
        verb="Save"
        send={send}
        beside={
          <Button variant="default" onClick={done}>
            Cancel
          </Button>
        }
      >
        <CaseEditor draft={draft} setDraft={setDraft} />
        {question}
      </Form>
    </Card>
  );
}

function CaseView({ case: shown, latest }: CaseQuery): ReactNode {
  const { id, title, version, path, source, tags, archived } = shown;
  const [isEditing, setEditing] = useState(false);
  const [mayEdit, mayStart] = [useMay('EDIT_CASES'), useMay('START_RUNS')];
  const versions = usePages(CaseVersionsDocument, { id }, ({ caseVersions }) => caseVersions);
  const runs = useApi(RunsDocument, { filter: { caseId: id }, first: 10 }, { live: true });
  const about = (
    <Group gap={6} mt={4}>
      {[`Version ${version}`, path ?? source?.name, source?.models.length && `read by ${source.models.join(', ')}`]
        .filter(Boolean)
        .join(' · ')}
      {tags.map((tag) => (
        <Pill key={tag}>{tag}</Pill>
      ))}
      {archived && <Pill tone="warn">Archived</Pill>}
    </Group>
  );
  const actions = !isEditing && (
    <>
      {mayEdit && (
        <DeedButton deed={() => (archived ? mutate(CaseRestoreDocument, { id }) : mutate(CaseArchiveDocument, { id }))}>
          {archived ? 'Restore' : 'Archive'}
        </DeedButton>
      )}
      {mayEdit && !isSynced(shown) && (
        <Button variant="default" onClick={() => setEditing(true)}>
          Edit
        </Button>
      )}
      {mayStart && (
        <Button component={Link} href={linkTo('/test', { case: id })} leftSection={<Play size={15} />}>
          {version < latest.version ? 'Run the latest' : 'Run'}
        </Button>
      )}
    </>
  );
  return (
    <Page title={title} about={about} back={['Library', '/library']} actions={actions}>
      {version < latest.version && (
        <Notice tone="warn">
          This is an earlier version. <To href={`/library/${id}`}>Show version {latest.version}</To>
        </Notice>
      )}
      <div className="with-aside">
        <Stack>
          {isEditing ? (
            <Editing shown={shown} latest={latest.version} done={() => setEditing(false)} />
          ) : (
            <CaseContent shown={shown} />
          )}
        </Stack>
        <Card flush title="Versions">
          <Loaded query={versions}>
            {(all) =>
              all.map((one) => (
                <Link
                  key={one.version}
                  href={linkTo(`/library/${id}`, { version: one.version })}
                  className="choice version"
                  aria-current={one.version === version || undefined}
                >
                  <Named name={`Version ${one.version}`} about={`${one.savedBy.name}, ${moment(one.savedAt)}`} />
                </Link>
              ))
            }
          </Loaded>
          <ShowMore pages={versions} />
        </Card>
      </div>
      <Card flush title="Its latest runs" actions={<To href={linkTo('/runs', { caseId: id })}>All its runs</To>}>
        <Loaded query={runs}>
          {(data) => (
            <Table
              label="Runs"
              rows={data.runs.nodes}
              columns={RUN_COLUMNS}
              empty={<div className="card-body muted">It has not been run yet.</div>}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export function CasePage(): ReactNode {
  const { id } = usePathParams<{ id: string }>();
  const query = useApi(CaseDocument, { id, version: Number(useParams().version) || null }, { keep: true });
  return <Loaded query={query}>{(data) => <CaseView {...data} />}</Loaded>;
}
