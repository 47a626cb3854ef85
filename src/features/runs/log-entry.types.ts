import { Float, ID, Int, ObjectType } from '@nestjs/graphql';
import type { Frame } from '../../domain/devices/frame.js';
import type { Point } from '../../domain/devices/target.js';
import type { Recorded } from '../../domain/log/event.js';
import { frameOf, type RunEvent } from '../../domain/runs/run-events.js';
import { entryStepOf, entryTextOf, entryTypeOf, isInView, LOG_VIEWS } from '../../domain/views/action-log.js';
import { DateTime, Has, Json, MayHave } from '../api/fields.js';
import { PlainFields } from '../api/plain-fields.js';
import { ModelCallType } from './run-ai.types.js';
import { EngineEnum, EntryTypeEnum, LogViewEnum } from './run.enums.js';
import { FrameType } from './step.types.js';

@ObjectType('Point', { description: "A place on the screen, in the frame's pixels." })
class PointType {
  @Has(() => Float, 'From the left.') x!: number;
  @Has(() => Float, 'From the top.') y!: number;
}

@ObjectType('ActionCommand', { description: 'What a device was told to do. It is recorded before it is sent.' })
class ActionCommandType {
  @Has(() => String, 'Pairs it with its result, within the run.') actionId!: string;
  @Has(() => String, 'Such as `click`, `type` or `open`.') kind!: string;
  @MayHave(() => String, 'The text, keys, address, option or file.') text!: string | null;
  @MayHave(() => PointType, 'Where it was aimed.') coordinates!: Point | null;
  @MayHave(() => EngineEnum, 'Which engine chose it. Null in a reported run.') engine!: string | null;
}

@ObjectType('ActionResult', { description: 'What came of a command.' })
class ActionResultType {
  @MayHave(() => String, 'Pairs it with its command, within the run. A reporter may not say.') actionId!: string | null;
  @MayHave(() => Boolean, 'Whether it completed. Null when no result came back, so nobody knows.') completed!:
    boolean | null;
  @MayHave(() => String, 'Why it did not complete.') problem!: string | null;
}

@ObjectType('LogEntry', { description: 'An entry of the action log: one event of the run. It never changes.' })
@PlainFields()
export class LogEntryType {
  @Has(() => Int, 'Its place in the run, from 1, with no gaps.') seq!: number;
  @Has(() => EntryTypeEnum, 'Its thread.') type!: string;
  @Has(() => LogViewEnum, 'The quietest view that shows it.') view!: string;
  @Has(() => DateTime, 'When it was recorded.') time!: string;
  @MayHave(() => DateTime, "In a reported run: when it happened, by the agent's clock.") reportedAt!: string | null;
  @MayHave(() => String, 'The key of the step that it belongs to.') step!: string | null;
  @Has(() => String, 'What happened, in words.') text!: string;
  @Has(() => String, 'The type of its event, such as `ActionRequested`.') event!: string;
  @Has(() => String, 'The hash of its event.') hash!: string;
  @Has(() => ID, 'The id of the member who brought it about, or `system`.') actorId!: string;
  @MayHave(() => ActionCommandType, 'For the first entry of an action.') command!: ActionCommandType | null;
  @MayHave(() => ActionResultType, 'For the second entry of an action.') result!: ActionResultType | null;
  @MayHave(() => ModelCallType, "For a model's reply.") modelCall!: ModelCallType | null;
  @MayHave(() => FrameType, 'The screen at that moment.') frame!: Frame | null;
  @Has(() => Json, "The event's payload, as schema/events.schema.json describes it.") data!: unknown;
}

function commandOf({ type, data }: RunEvent): ActionCommandType | null {
  if (type === 'EntryReported' && data.kind === 'ACTION')
    return { actionId: data.actionId, engine: null, kind: data.name, text: data.text, coordinates: data.point };
  if (type !== 'ActionRequested') return null;
  const { actionId, engine, action } = data;
  const { text, keys, url, option, file, point } = action as Partial<
    Record<'text' | 'url' | 'option' | 'file', string> & { keys: string[]; point: Point }
  >;
  return {
    actionId,
    engine,
    kind: action.kind,
    text: text ?? keys?.join('+') ?? url ?? option ?? file ?? null,
    coordinates: point ?? null,
  };
}

function resultOf({ type, data }: RunEvent): ActionResultType | null {
  if (type === 'ActionAbandoned')
    return { actionId: data.actionId, completed: data.mayHaveHappened ? null : false, problem: null };
  if (type === 'EntryReported' && data.kind === 'RESULT') {
    const { actionId, failed, text } = data;
    return { actionId, completed: failed === null ? null : !failed, problem: failed ? text : null };
  }
  if (type !== 'ActionCompleted') return null;
  const { problem } = data.outcome;
  return { actionId: data.actionId, completed: problem === null, problem: problem?.message ?? null };
}

export function entryOf(event: Recorded<RunEvent>): LogEntryType {
  return {
    seq: event.seq,
    type: entryTypeOf(event),
    view: LOG_VIEWS.find((view) => isInView(event, view))!,
    time: event.time,
    reportedAt: 'reportedAt' in event.data ? event.data.reportedAt : null,
    step: entryStepOf(event),
    text: entryTextOf(event),
    event: event.type,
    hash: event.hash,
    actorId: event.actor,
    command: commandOf(event),
    result: resultOf(event),
    modelCall: event.type === 'ModelReplied' ? { ...event.data, layer: event.data.layer.toUpperCase() } : null,
    frame: frameOf(event),
    data: event.data,
  };
}
