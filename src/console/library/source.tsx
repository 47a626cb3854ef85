import { Button, Select, Stack, Tabs, Textarea, TextInput } from '@mantine/core';
import { FileText, Library, MessageSquareText, Upload, Video } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CaseTitlesDocument, ParseStartDocument, type ParseStartInput, SettingsDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { callForJson } from '../api/http.js';
import { linkTo } from '../runs/links.js';
import { ModelField } from '../runs/model-field.js';
import { setParams, useParams } from '../ui/address.js';
import { type Fields, Form } from '../ui/forms.js';
import { Card } from '../ui/page.js';

const PROMPT = `Say what to do and what must happen, in your own words or as a list:

1. Open "/login"
2. Click "Sign in"
   Expected: The page shows "Wrong email or password"`;

function FileDrop({ what, kinds }: { what: string; kinds: string }): ReactNode {
  const [name, setName] = useState<string>();
  return (
    <label className="drop">
      <Upload size={20} className="muted" />
      <b className="written">{name ?? `Drop ${what} here, or choose one`}</b>
      <span className="muted small">{kinds}</span>
      <input type="file" name="file" onChange={({ target }) => setName(target.files?.[0]?.name)} />
    </label>
  );
}

async function startParse(fields: Fields): Promise<string> {
  const [file, link, prompt] = [fields.file('file'), fields.optional('link'), fields.optional('prompt')];
  const options = {
    model: fields.optional('textParser') ?? fields.optional('videoParser'),
    idempotencyKey: fields.idempotencyKey,
  };
  if (file && link) throw new Error('Give either a file or a link.');
  if (file)
    return (await callForJson<{ id: string }>(linkTo('/parses', { name: file.name, ...options }), { body: file })).id;
  if (!link && !prompt) throw new Error('There is nothing to read yet. Choose a file, or write the test.');
  const input: ParseStartInput = { link, prompt, ...options };
  return (await mutate(ParseStartDocument, { input })).id;
}

function SourceForm({ layer, children }: { layer: 'textParser' | 'videoParser'; children: ReactNode }): ReactNode {
  const known = useApi(SettingsDocument, {}).data;
  const byHand = (
    <Button variant="subtle" color="gray" onClick={() => setParams({ parse: null, case: null, blank: 1 })}>
      Write the steps by hand
    </Button>
  );
  return (
    <Form
      verb="Extract the steps"
      beside={byHand}
      send={async (fields) => setParams({ parse: await startParse(fields), case: null, blank: null })}
    >
      {children}
      {known && known.settings.connections.length > 0 && (
        <details>
          <summary className="muted">The model that reads it</summary>
          <Stack mt="xs" maw={360}>
            <ModelField layer={layer} known={known} />
          </Stack>
        </details>
      )}
    </Form>
  );
}

function SavedCase(): ReactNode {
  const [search, setSearch] = useState('');
  const { data, error } = useApi(CaseTitlesDocument, { search: search.trim() || null }, { keep: true });
  return (
    <Select
      aria-label="Saved case"
      placeholder="Search the library"
      searchable
      searchValue={search}
      onSearchChange={setSearch}
      value={null}
      error={error?.message}
      filter={({ options }) => options}
      nothingFoundMessage="The library has no such case"
      data={data?.cases.nodes.map(({ id, title }) => ({ value: id, label: title }))}
      onChange={(id) => setParams({ case: id, parse: null, blank: null })}
    />
  );
}

export function Source(): ReactNode {
  return (
    <Card title="1. Provide the test">
      <Tabs
        defaultValue={useParams().case ? 'saved' : 'prompt'}
        styles={{ panel: { paddingTop: 14 }, tab: { paddingInline: 11 } }}
      >
        <Tabs.List>
          <Tabs.Tab value="prompt" leftSection={<MessageSquareText size={15} />}>
            Prompt
          </Tabs.Tab>
          <Tabs.Tab value="document" leftSection={<FileText size={15} />}>
            Document
          </Tabs.Tab>
          <Tabs.Tab value="video" leftSection={<Video size={15} />}>
            Video
          </Tabs.Tab>
          <Tabs.Tab value="saved" leftSection={<Library size={15} />}>
            Saved case
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="prompt">
          <SourceForm layer="textParser">
            <Textarea
              name="prompt"
              aria-label="The test, in words"
              placeholder={PROMPT}
              required
              autosize
              minRows={5}
              maxRows={14}
            />
          </SourceForm>
        </Tabs.Panel>
        <Tabs.Panel value="document">
          <SourceForm layer="textParser">
            <FileDrop what="a document" kinds="Word, Excel, PDF, Markdown, CSV, Gherkin, JSON, YAML or text" />
          </SourceForm>
        </Tabs.Panel>
        <Tabs.Panel value="video">
          <SourceForm layer="videoParser">
            <FileDrop what="a screen recording" kinds="MP4, MOV, WebM, AVI, WMV and other video files" />
            <TextInput
              name="link"
              type="url"
              aria-label="Link to a video"
              placeholder="Or a link to a file, YouTube, Vimeo or Drive"
            />
            <span className="muted small">
              Its frames go to a model as they are, so make sure that none shows a password.
            </span>
          </SourceForm>
        </Tabs.Panel>
        <Tabs.Panel value="saved">
          <SavedCase />
        </Tabs.Panel>
      </Tabs>
    </Card>
  );
}
