import type { Random } from '../common/random.ts';
import type { Zone } from '../venues/application.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';

export interface SettingMove {
  key: string;
  was: SettingValue | undefined;
  value: SettingValue;
  /** Set if it is in one zone only. */
  zone: Zone | undefined;
}

/** Subjects and reasons for one kind of setting. `$1` is the group of `keys`, and `$&` the whole key. */
interface Wording {
  keys: RegExp;
  subjects: readonly string[];
  reasons: readonly string[];
}

/** For a number that falls, and a flag that goes off. */
const DOWNWARDS: readonly Wording[] = [
  {
    keys: /^upstream\.(\w+)\.timeoutMs$/,
    subjects: ['Give up on $1 sooner', 'Shorten the timeout for $1'],
    reasons: [
      'A slow call holds a worker for the whole wait.',
      'The old value was a guess, and is far above what we see.',
    ],
  },
  {
    keys: /^resources\.(?:cpuMillis|memoryMi)$/,
    subjects: ['Lower $&', 'Trim $&'],
    reasons: ['The cost report shows most of it unused.', 'This lets the nodes take more pods.'],
  },
  {
    keys: /^balancer\.maxBodyBytes$/,
    subjects: ['Refuse large requests at the balancer', 'Lower the limit on request bodies'],
    reasons: ['The security review asked for a limit close to what callers send.', 'No route here takes an upload.'],
  },
  {
    keys: /^(?:server\.workers|db\.poolSize)$/,
    subjects: ['Lower $&', 'Shrink $&'],
    reasons: ['Most of them sit idle.', 'We would rather queue here than pass a burst on.'],
  },
  {
    keys: /^features\.(.+)$/,
    subjects: ['Switch off $1', 'Turn $1 off'],
    reasons: ['The product team wants a week of figures without it.', 'It is off until the next review.'],
  },
  {
    keys: /^.+$/,
    subjects: ['Lower $&', 'Reduce $&'],
    reasons: ['The old value was more than we need.', 'This is the figure from the last review.'],
  },
];

/** For a number that rises, and a flag that goes on. */
const UPWARDS: readonly Wording[] = [
  {
    keys: /^upstream\.(\w+)\.timeoutMs$/,
    subjects: ['Wait longer for $1', 'Lengthen the timeout for $1'],
    reasons: ['A late answer is better than an error here.', 'It should outlast a rollout of the callee.'],
  },
  {
    keys: /^features\.(.+)$/,
    subjects: ['Switch on $1', 'Turn $1 on'],
    reasons: [
      'It has been in production behind its flag, and staging looks good.',
      'The product team has signed it off.',
    ],
  },
  {
    keys: /^.+$/,
    subjects: ['Raise $&', 'Increase $&'],
    reasons: ['This leaves room for growth.', 'This is the figure from the last review.'],
  },
];

/** For settings whose wording has no direction. */
const SIDEWAYS: readonly Wording[] = [
  {
    keys: /^(?:upstream\.)?(\w+)\.address$/,
    subjects: ['Move to another address of $1', 'Update the address of $1'],
    reasons: ['The platform team is moving callers off the old one.', 'This is the address in the service directory.'],
  },
  {
    keys: /^image$/,
    subjects: ['Change the runtime image', 'Move to another build of the runtime'],
    reasons: ['The image scanner flagged the one that we run.', 'It is the build that staging runs.'],
  },
  {
    keys: /^readiness\.path$/,
    subjects: ['Change the path of the readiness probe', 'Probe another path for readiness'],
    reasons: ['The probe checklist asks for this one.', "It keeps the probe's requests apart from the monitor's."],
  },
  {
    keys: /^tls\.certificate$/,
    subjects: ['Rotate the certificate', 'Switch to another certificate'],
    reasons: ['This is the routine rotation.', 'The key of the old one is being retired.'],
  },
  {
    keys: /^balancer\.timeoutMs$/,
    subjects: ["Set the balancer's timeout", 'Change how long the balancer waits'],
    reasons: ['Callers should not wait for an answer that is not coming.', 'It follows the latency budget.'],
  },
];

const ANY_OTHER: Wording = {
  keys: /^.+$/,
  subjects: ['Change $&', 'Update $&'],
  reasons: ['It now matches staging.', 'This is the value from the last review.'],
};

/** The message of a commit that changes one setting. It depends on the key and the direction, and not on the harm. */
export function settingMessage(random: Random, { key, was, value, zone }: SettingMove): string {
  const directed = typeof value === 'string' ? [] : Number(value) < Number(was) ? DOWNWARDS : UPWARDS;
  const ordered = typeof value === 'boolean' ? directed.slice(0, -1) : directed;
  const { keys, subjects, reasons } = [...SIDEWAYS, ...ordered].find((each) => each.keys.test(key)) ?? ANY_OTHER;
  return `${key.replace(keys, random.pick(subjects))}${zone ? ` in ${zone}` : ''}\n\n${random.pick(reasons)}`;
}
