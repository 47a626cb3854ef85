import { type Action, onlyLook } from '../devices/action.js';
import { describeAction } from '../devices/describe.js';
import type { ActionOutcome } from '../devices/outcomes.js';
import type { RunData } from '../runs/run-events.js';
import { finishWork } from './agent-evolve.js';
import { deedsOf } from './repeat-next.js';
import { addHistory, changeStep, type Repeat, type RunState } from './run-state.js';

/** Room for a clock or an order number, but not for a dialog or another page. */
const TOLERATED_PERMILLE = 20;
/** A screen older than this may have changed since. One that was looked at for the purpose gets longer. */
const FRESH_MS = { leftOver: 500, lookedAt: 5_000 };
/** The model took seconds to answer, so an application may be slower than the recording without being different. */
const LOOKS: readonly Action[] = [{ kind: 'screenshot' }, { kind: 'wait', ms: 700 }, { kind: 'wait', ms: 1_300 }];

function changeRepeat(state: RunState, change: Partial<Repeat>): RunState {
  return changeStep(state, { repeat: { ...state.current!.repeat!, ...change } });
}

export function afterRecall(state: RunState, { recording }: RunData<'RecordingRecalled'>): RunState {
  const repeat = {
    recording,
    index: 0,
    looks: 0,
    handover: null,
    isCleared: false,
    hasActed: false,
    isOver: false,
    endsElsewhere: false,
  };
  return changeStep({ ...state, strayed: state.strayed || !recording }, { repeat });
}

function lookAgain(state: RunState): RunState {
  const { tasks, repeat } = state.current!;
  const look = { kind: 'act', action: LOOKS[repeat!.looks]!, aside: true } as const;
  return changeRepeat(changeStep(state, { tasks: [look, ...tasks!] }), { looks: repeat!.looks + 1 });
}

export function afterComparison(state: RunState, { aim, changes }: RunData<'ScreenCompared'>): RunState {
  const { tasks, repeat } = state.current!;
  const { recording, index, looks } = repeat!;
  const isAlike = changes !== null && changes.atAim === 0 && changes.permille <= TOLERATED_PERMILLE;
  const isSame = isAlike && changes.elsewhere === 0;
  const clear = (change: Partial<Repeat> = {}): RunState =>
    changeRepeat({ ...state, strayed: state.strayed || !isSame }, { isCleared: true, ...change });

  // The actions are done. Where the step ends settles nothing, but it can raise a doubt for the judge.
  if (index === recording!.moves.length && aim.by !== 'screen') {
    const wouldBeJudged = !isAlike && tasks!.length === 1;
    const patience = wouldBeJudged ? LOOKS.length : Number(!isSame && !state.strayed);
    return looks < patience ? lookAgain(state) : clear({ endsElsewhere: !isAlike });
  }

  const isFresh = state.now - state.screen.at! <= (looks > 0 ? FRESH_MS.lookedAt : FRESH_MS.leftOver);
  if (isAlike && isFresh) return clear();
  if (looks < LOOKS.length) return lookAgain(state);
  const what = changes?.atAim && aim.by !== 'screen' ? 'The target' : 'The screen';
  return changeRepeat(state, {
    handover: changes ? `${what} does not look as it did.` : 'There is no screen to compare.',
  });
}

export function afterRepeatedAction(state: RunState, action: Action, { problem }: ActionOutcome): RunState {
  const { recording, index } = state.current!.repeat!;
  const told = addHistory(
    state,
    `${problem ? 'Failed' : 'Done'}: ${describeAction(action)}. ${problem?.message ?? ''}`.trim(),
  );
  const hasActed = deedsOf(recording!, index + 1).length > 0;
  return changeRepeat(
    told,
    problem ? { hasActed, handover: problem.message } : { hasActed, index: index + 1, looks: 0, isCleared: false },
  );
}

export function afterRecording(before: RunState, { handover }: RunData<'RecordingEnded'>): RunState {
  const { recording, endsElsewhere } = before.current!.repeat!;
  // The agent has seen none of this, so it starts a conversation that tells it.
  const state = changeRepeat({ ...before, conversation: [] }, { isOver: true, handover });
  if (handover !== null) return { ...state, strayed: true };
  const done = changeStep(state, { interpretation: `Repeated what a model did in the run ${recording!.runId}.` });
  return finishWork(done, recording!.inDoubt || endsElsewhere || onlyLook(deedsOf(recording!)));
}
