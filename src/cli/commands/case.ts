import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { type Api, OR_REFUSAL, sharingApi, withApi } from '../client/api.js';
import { CASE, CONTENT, type Content, type ListedCase } from '../client/case-fields.js';
import type { PasswordOptions } from '../client/password-choice.js';
import { describeCase } from '../shell/describe-case.js';
import { repeated, wholeNumber, withParserOptions, withPasswordOptions } from '../shell/options.js';
import { oneLine, plural, print } from '../shell/output.js';

interface Filter {
  search?: string;
  tag?: string;
  archived?: true;
}

const PAGE = 'pageInfo { hasNextPage endCursor }';

function lineOf({ id, version, externalId, title, tags, archived }: ListedCase): string {
  const about = [externalId && `[${externalId}]`, ...tags.map((tag) => `#${tag}`), archived && '(archived)'];
  return `${id}  v${version}  ${oneLine([title, ...about].filter(Boolean).join(' '))}`;
}

function printCases(command: Command, cases: readonly ListedCase[]): void {
  print(command, { cases }, () => (cases.length > 0 ? cases.map(lineOf) : ['There are no such cases.']));
}

function findCases<More>(api: Api, { search, tag, archived }: Filter, fields = ''): Promise<(ListedCase & More)[]> {
  return api.askAll(
    `query ($after: String, $filter: CaseFilter) { cases(first: 500, after: $after, filter: $filter) { nodes { ${CASE} ${fields} } ${PAGE} } }`,
    { filter: { search, tag, archived } },
  );
}

function readCase<More>(api: Api, id: string, fields: string, version?: number): Promise<ListedCase & More> {
  return api.ask(`query ($id: ID!, $version: Int) { case(id: $id, version: $version) { ${CASE} ${fields} } }`, {
    id,
    version,
  });
}

function withFilter(command: Command): Command {
  return command
    .option('--search <words>', 'only those with all these words, anywhere in them')
    .option('--tag <tag>', 'only those with this tag')
    .option('--archived', 'the archived ones instead');
}

async function exportCases(api: Api, command: Command, ids: readonly string[]): Promise<void> {
  const { out, version, ...filter } = command.opts<Filter & { out?: string; version?: number }>();
  const cases = await (ids.length > 0
    ? Promise.all(ids.map((id) => readCase<{ markdown: string }>(api, id, 'markdown', version)))
    : findCases<{ markdown: string }>(api, filter, 'markdown'));
  if (out === undefined) {
    if (cases.length === 1) return print(command, { cases }, () => [cases[0]!.markdown.trimEnd()]);
    throw new Refusal('INVALID_INPUT', `That is ${plural(cases.length, 'case')}. Name one, or give --out FOLDER.`);
  }
  await mkdir(out, { recursive: true });
  const files: string[] = [];
  for (const { id, externalId, title, markdown } of cases) {
    const words = [
      ...((externalId ?? title)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'case'),
    ];
    // With part of its id, so that it replaces no other file and is never taken for a folder's setup.
    files.push(join(out, `${words.slice(0, 50).join('')}-${id.slice(0, 8)}.md`));
    await writeFile(files.at(-1)!, markdown);
  }
  print(command, { files }, () => [`Wrote ${plural(files.length, 'case')} to ${out}.`]);
}

function addReading(cases: Command): void {
  withFilter(cases.command('list').description('list the latest version of each case')).action(
    (filter: Filter, command: Command) =>
      withApi(command, async (api) => printCases(command, await findCases(api, filter))),
  );
  cases
    .command('show')
    .description('show a case, with the place of each step in its source')
    .argument('<case>')
    .option('--version <number>', 'an earlier version', wholeNumber)
    .action((id: string, { version }: { version?: number }, command: Command) =>
      withApi(command, async (api) => {
        const found = await readCase<Content>(
          api,
          id,
          `${CONTENT} source { parseId kind name sha256 models }`,
          version,
        );
        print(command, found, () => [lineOf(found), ...describeCase(found, true).slice(1)]);
      }),
    );
  cases
    .command('versions')
    .description('list the versions of a case')
    .argument('<case>')
    .action((id: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const query = `query ($id: ID!, $after: String) { caseVersions(id: $id, first: 500, after: $after) { nodes { ${CASE} } ${PAGE} } }`;
        const versions = await api.askAll<ListedCase>(query, { id });
        const line = ({ version, savedAt, savedBy, edited, title }: ListedCase): string =>
          oneLine(`v${version} ${savedAt} ${edited ? 'edited' : 'added'} by ${savedBy.name}: ${title}`);
        print(command, { versions }, () => versions.map(line));
      }),
    );
  withFilter(
    cases.command('export').description('write cases as Markdown: those named, else all').argument('[case...]'),
  )
    .option('--out <folder>', 'write a file for each there; one case alone can go to standard output')
    .option('--version <number>', 'an earlier version of a named case', wholeNumber)
    .action((ids: string[], _options: object, command: Command) =>
      withApi(command, (api) => exportCases(api, command, ids)),
    );
}

function addChanging(cases: Command): void {
  const add = cases
    .command('add')
    .description('save the cases in files, folders, videos, links or a prompt, and run none')
    .argument('[source...]');
  withPasswordOptions(withParserOptions(add)).action(async (paths: string[], _options: object, command: Command) => {
    const { addCases } = await import('../client/save-cases.js');
    await sharingApi(command, async () => printCases(command, await addCases(command, paths)));
  });
  const edit = cases
    .command('edit')
    .description('save the next version of a case, from a file or else through your EDITOR')
    .argument('<case>')
    .argument('[file]');
  withPasswordOptions(edit).action((id: string, file: string | undefined, options: PasswordOptions, command: Command) =>
    withApi(command, async (api) => {
      const { editCase } = await import('../client/save-cases.js');
      printCases(command, [await editCase(api, id, file, options)]);
    }),
  );
  const changeEach = (command: Command, mutation: string, variables: readonly object[]): Promise<void> =>
    withApi(command, async (api) => {
      const changed: ListedCase[] = [];
      for (const given of variables) changed.push(await api.ask<ListedCase>(mutation, given));
      printCases(command, changed);
    });
  const changed = `{ ... on Case { ${CASE} } ${OR_REFUSAL} }`;
  cases
    .command('tag')
    .description('add tags to cases, or remove them')
    .argument('<case...>')
    .option('--add <tag>', 'may be repeated', repeated)
    .option('--remove <tag>', 'may be repeated', repeated)
    .action((ids: string[], tags: object, command: Command) => {
      const inputs = ids.map((id) => ({ input: { id, ...tags } }));
      return changeEach(command, `mutation ($input: CaseTagInput!) { caseTag(input: $input) ${changed} }`, inputs);
    });
  const moves = [
    ['archive', 'caseArchive', 'take cases out of lists and of suites chosen by tag'],
    ['restore', 'caseRestore', 'bring cases back from the archive'],
  ] as const;
  for (const [name, mutation, description] of moves) {
    cases
      .command(name)
      .description(description)
      .argument('<case...>')
      .action((ids: string[], _options: object, command: Command) => {
        const each = ids.map((id) => ({ id }));
        return changeEach(command, `mutation ($id: ID!) { ${mutation}(id: $id) ${changed} }`, each);
      });
  }
}

export function addCase(program: Command): void {
  const cases = program.command('case').description('add, review, edit, find and export the cases of the library');
  addChanging(cases);
  addReading(cases);
}
