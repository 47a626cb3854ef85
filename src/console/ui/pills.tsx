import {
  ArrowLeftRight,
  Ban,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CirclePause,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestion,
  Radio,
  TriangleAlert,
  Unplug,
  UserCheck,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { words } from './format.js';
import type { Tone } from './states.js';

type Look = readonly [tone: Tone, icon: LucideIcon, label?: string];

const LOOKS: Record<string, Look> = {
  PASSED: ['good', CircleCheck],
  PASS: ['good', CircleCheck],
  WARN: ['warn', TriangleAlert, 'Passed with caveats'],
  FAILED: ['bad', CircleX],
  FAIL: ['bad', CircleX],
  BROKEN: ['plum', Unplug],
  BLOCKED: ['bad', Ban],
  SKIPPED: ['neutral', CircleMinus],
  PENDING: ['neutral', CircleDashed],
  QUEUED: ['neutral', Clock],
  RUNNING: ['info', LoaderCircle],
  REPORTING: ['info', Radio],
  PAUSED: ['warn', CirclePause],
  INTERRUPTED: ['warn', Unplug],
  WAITING_FOR_OPERATOR: ['warn', MessageCircleQuestion, 'Needs an answer'],
  TO_REVIEW: ['neutral', CircleDashed],
  APPROVED: ['accent', UserCheck],
  OVERRIDDEN: ['warn', ArrowLeftRight],
  ONLINE: ['good', CircleCheck],
  BUSY: ['info', Clock],
  UNHEALTHY: ['bad', TriangleAlert],
  OFFLINE: ['neutral', Unplug],
  DELIVERED: ['good', CircleCheck],
  NOT_SIGNED_OFF: ['neutral', CircleDashed],
  SELF_REVIEWED: ['warn', TriangleAlert, 'Reviewed by its starter'],
  SATISFIED: ['good', CircleCheck],
};

function lookOf(status: string): Required<Look> {
  const [tone, icon, label = words(status)] = LOOKS[status] ?? ['neutral', Circle];
  return [tone, icon, label];
}

export function toneOf(status: string): Tone {
  return lookOf(status)[0];
}

export function labelOf(status: string): string {
  return lookOf(status)[2];
}

export function Pill({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="pill" data-tone={tone}>
      {children}
    </span>
  );
}

/** A state is told by its shape and its words as well as its colour. */
export function Status({ of, label }: { of: string; label?: string }): ReactNode {
  const [tone, Icon, usual] = lookOf(of);
  return (
    <Pill tone={tone}>
      <Icon size={13} className={of === 'RUNNING' ? 'spin' : undefined} />
      {label ?? usual}
    </Pill>
  );
}

export function StatusIcon({ of, size = 16 }: { of: string; size?: number }): ReactNode {
  const [tone, Icon, label] = lookOf(of);
  return (
    <Icon
      size={size}
      data-tone={tone}
      className={of === 'RUNNING' ? 'toned spin' : 'toned'}
      role="img"
      aria-label={label}
    />
  );
}
