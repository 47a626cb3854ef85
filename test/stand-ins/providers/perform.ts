import type { Json, Prompt, Speech } from './api.js';
import type { ActReply, Mishap, Script, ScriptedAction, View } from './script.js';

function purposeOf(body: Json, schema: Json): View['purpose'] {
  if (body.tools) return 'act';
  const { escalate, decision, finding, notSteps, text } = schema?.properties ?? {};
  if (text) return 'write';
  if (notSteps) return 'parse';
  return escalate ? 'gate' : decision ? 'plan' : finding ? 'judge' : 'probe';
}

export function viewOf(body: Json, { pieces, schema }: Prompt): View {
  const instructionIn = (text: string) =>
    /<testimony:(instruction|criterion)>\n(.*?)\n<\/testimony:\1>/s.exec(text)?.[2];
  const latest = pieces.findLastIndex(({ role, text }) => role === 'user' && instructionIn(text) !== undefined);
  const lastReply = pieces.findLastIndex(({ role }) => role === 'assistant');
  const images = pieces.flatMap((one) => one.images);
  const texts = pieces.map(({ text }) => text).filter(Boolean);
  return {
    purpose: purposeOf(body, schema),
    model: body.model,
    instruction: instructionIn(pieces[latest]?.text ?? '') ?? '',
    text: texts.join('\n'),
    results: pieces.slice(lastReply + 1).flatMap(({ result }) => result ?? []),
    image: images.at(-1) ?? null,
    images,
    turn: pieces.slice(latest + 1).filter(({ startsReply }) => startsReply).length,
    agentFinished: texts.some((text) => text.includes('The agent says that it has finished the step.')),
  };
}

function callsOf({ issue, actions = [], ask, giveUp }: ActReply): ScriptedAction[] {
  const tool = (name: string, field: string, value?: string): ScriptedAction[] =>
    value === undefined ? [] : [{ kind: 'tool', name, input: { [field]: value } }];
  return [
    ...tool('report_issue', 'text', issue),
    ...actions,
    ...tool('ask_operator', 'question', ask),
    ...tool('give_up', 'reason', giveUp),
  ];
}

/** The judge's default is `cannotTell`, so that no test passes a step by leaving its judge out. */
function defaultAnswer({ purpose, agentFinished }: View, reply: Json): Json {
  const rationale = 'As scripted.';
  if (purpose === 'parse') return { cases: [], notSteps: [] };
  if (purpose === 'write') return { text: 'As scripted.' };
  if (purpose === 'gate') return { rationale, escalate: false };
  if (purpose === 'judge') return { actual: 'The screen is as it is.', rationale, finding: 'cannotTell' };
  return {
    rationale,
    decision: agentFinished ? 'finish' : 'continue',
    message: { promptAgain: 'Try the step again.', interrupt: 'What should happen next?' }[reply.decision] ?? null,
    blame: reply.decision === 'fail' ? 'agent' : null,
  };
}

export async function perform(script: Script, view: View): Promise<{ mishap: Mishap; speech: Speech }> {
  const reply = (await script[view.purpose]?.(view)) ?? {};
  const speech: Speech = { text: 'Hello.', calls: [], stop: reply.stop, empty: false };
  if (view.purpose === 'act') {
    const empty = reply.rubbish === 'content';
    const calls = empty ? [] : callsOf(reply);
    const text = reply.narration ?? (calls.length || empty ? '' : 'The step is done.');
    Object.assign(speech, { calls, text: empty ? '' : text, empty, safetyCheck: reply.safetyCheck });
  } else if (view.purpose !== 'probe') {
    const fields = Object.entries(defaultAnswer(view, reply)).map(([name, value]) => [
      name,
      name in reply ? reply[name] : value,
    ]);
    speech.text = reply.rubbish ? 'It all looks fine to me.' : JSON.stringify(Object.fromEntries(fields));
  }
  return { mishap: reply, speech };
}
