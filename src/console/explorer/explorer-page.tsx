import './explorer.css';
import { Button, Menu } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { graphql as graphqlLanguage } from 'cm6-graphql';
import {
  buildClientSchema,
  getIntrospectionQuery,
  getOperationAST,
  type GraphQLSchema,
  type IntrospectionQuery,
  OperationTypeNode,
  parse,
} from 'graphql';
import { ChevronDown, Play, Square } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { follow } from '../api/follow.js';
import { TypedDocumentString } from '../api/generated.js';
import { ask } from '../api/graphql.js';
import { send } from '../api/http.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { SchemaDocs } from './schema-docs.js';

const MOST_SHOWN = 200_000;
const INTROSPECTION = new TypedDocumentString<IntrospectionQuery, object>(getIntrospectionQuery());

const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

async function execute(
  query: string,
  variablesText: string,
  show: (result: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const variables = JSON.parse(variablesText.trim() || '{}') as Record<string, unknown>;
  if (getOperationAST(parse(query))?.operation !== OperationTypeNode.SUBSCRIPTION)
    return show(pretty(await (await send('/graphql', { json: { query, variables }, signal })).json()));
  let heard = '';
  show('Listening. Each message appears here, the newest first.');
  await follow(
    new TypedDocumentString(query),
    () => variables,
    (data) => show((heard = `${pretty({ data })}\n${heard}`.slice(0, MOST_SHOWN))),
    signal,
  );
}

export function ExplorerPage(): ReactNode {
  const schema = useQuery({
    queryKey: ['schema'],
    queryFn: async () => buildClientSchema(await ask(INTROSPECTION, {})),
    staleTime: 'static',
  });
  const language = useMemo(() => schema.data && graphqlLanguage(schema.data), [schema.data]);
  const [query, setQuery] = useState(Object.values(EXAMPLES)[0]!);
  const [variables, setVariables] = useState('{}');
  const [result, setResult] = useState('Press Run, or Control and Enter. Control and Space completes a field.');
  const [running, setRunning] = useState<AbortController | null>(null);
  useEffect(() => () => running?.abort(), [running]);

  function run(): void {
    const controller = new AbortController();
    setRunning(controller);
    execute(query, variables, setResult, controller.signal)
      .catch(({ message }: Error) => controller.signal.aborted || setResult(message))
      .finally(() => setRunning((current) => (current === controller ? null : current)));
  }

  const actions = (
    <>
      <Menu>
        <Menu.Target>
          <Button variant="default" rightSection={<ChevronDown size={14} />}>
            Examples
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(EXAMPLES).map(([name, text]) => (
            <Menu.Item key={name} onClick={() => setQuery(text)}>
              {name}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {running ? (
        <Button variant="default" leftSection={<Square size={14} />} onClick={() => setRunning(null)}>
          Stop
        </Button>
      ) : (
        <Button leftSection={<Play size={15} />} onClick={run}>
          Run
        </Button>
      )}
    </>
  );
  return (
    <Page
      title="API explorer"
      about="The API that this console is built on. It acts as you, and mutations are real."
      actions={actions}
    >
      <Loaded<GraphQLSchema> query={schema}>
        {(loaded) => (
          <div className="explorer">
            <div className="card">
              <h2 className="eyebrow">Operation</h2>
              <Editor label="Operation" value={query} onChange={setQuery} onRun={run} language={language} />
            </div>
            <div className="card">
              <h2 className="eyebrow">Variables, as JSON</h2>
              <Editor label="Variables" value={variables} onChange={setVariables} onRun={run} />
            </div>
            <div className="card">
              <h2 className="eyebrow">Result</h2>
              <pre className="mono" tabIndex={0} role="group" aria-label="Result">
                {result.slice(0, MOST_SHOWN)}
                {result.length > MOST_SHOWN && '\n… The rest is not shown. Ask for a smaller page.'}
              </pre>
            </div>
            <div className="card">
              <h2 className="eyebrow">Schema</h2>
              <SchemaDocs schema={loaded} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
