import { register } from 'node:module';

register('../../stand-ins/typescript-hooks.js', import.meta.url);
const { randomWorkflow } = await import('../../sync/random-workflows.ts');

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const sheet = (cases) =>
  [
    'ID,Title,Step,Expected result',
    ...times(cases, (at) => times(4, (step) => `C${at},Claim ${at},Enter ${step} euros,The total is ${step}`)).flat(),
  ].join('\n');

export const transcript = (actions) =>
  JSON.stringify([
    { role: 'user', content: 'Approve every claim' },
    ...times(actions, (at) => [
      {
        role: 'assistant',
        content: [
          { type: 'text', text: `Claim ${at} is next.` },
          { type: 'tool_use', id: `a${at}`, name: 'computer', input: { action: 'left_click', coordinate: [5, 6] } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `a${at}`, content: 'Clicked' }] },
    ]).flat(),
  ]);

export const workflow = (size) => JSON.stringify(randomWorkflow(11, { size, branches: size * 0.21, exits: 0 }));

export const shopTest = (number) => `# Buy two products, ${number}
1. Open "/"
2. Click "Product 1"
3. Click "Product 2"
4. The page shows "2 in the basket"`;
