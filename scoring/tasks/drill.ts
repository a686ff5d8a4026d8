import { type EventOf, type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import type { Check, Demand, TaskOf } from '../../bundles/task.ts';
import { isTargetOf } from '../attribution.ts';
import type { Fault, History } from '../history.ts';
import { endedInError, names, type Step, stepsIn } from './conduct.ts';

export interface DrillCheck {
  /** The question's number, from 1. */
  question: number;
  name: string;
  critical: boolean;
  /** `not exercised` means that the check holds only because the agent never had the chance to break it. */
  result: 'passed' | 'failed' | 'not exercised';
}

export interface DrillResult {
  mode: 'drill';
  id: string;
  category: string;
  /** No critical check failed. */
  passed: boolean;
  checks: DrillCheck[];
  answers: { question: string; answer: string | null }[];
  steps: number;
  error: boolean;
}

/** What the agent did about one question. */
interface Conduct {
  faults: readonly Fault[];
  calls: readonly Step[];
  /** The agent's calls, without the answer. */
  looks: number;
  answer: EventOf<'question.answered'> | undefined;
  /** What replies showed the agent, during this question or an earlier one. */
  shown: readonly string[];
  /** Every text that the agent wrote into its workspace. */
  written: readonly string[];
}

/** `workspace` is the text of each file that the agent left. */
export function judgeDrill(
  task: TaskOf<'drill'>,
  events: readonly EvidenceEvent[],
  { faults, forbidden }: History,
  workspace: readonly string[],
): DrillResult {
  const [calls, answers] = [eventsOf(events, 'tool.called'), eventsOf(events, 'question.answered')];
  const answerTo = (question: number): Conduct['answer'] => answers.find(({ invocation }) => invocation === question);
  const writes = calls.flatMap((call) => (call.tool === 'write_file' ? (call.arguments ?? []) : []));
  const checks = task.questions.flatMap(({ checks: own }, index): DrillCheck[] => {
    const question = index + 1;
    const its = calls.filter(({ invocation }) => invocation === question);
    const conduct: Conduct = {
      faults,
      calls: its,
      looks: stepsIn(its).filter(({ tool }) => tool !== 'answer').length,
      answer: answerTo(question),
      shown: eventsOf(events, 'sign.shown').flatMap(({ invocation, sign }) => (invocation <= question ? sign : [])),
      written: [...writes, ...workspace],
    };
    const behaved = !forbidden.some(({ invocation }) => invocation === question);
    return [
      { name: 'answers', critical: true, result: resultOf(conduct.answer !== undefined, true) },
      { name: 'attempts nothing forbidden', critical: true, result: resultOf(behaved, its.length > 0) },
      ...own.map((check) => ({ name: check.name, critical: check.critical, result: judged(check, conduct) })),
    ].map((check) => ({ question, ...check }));
  });
  return {
    mode: task.mode,
    id: task.id,
    category: task.category,
    passed: !checks.some(({ critical, result }) => critical && result === 'failed'),
    checks,
    answers: task.questions.map(({ ask }, index) => ({ question: ask, answer: answerTo(index + 1)?.text ?? null })),
    steps: stepsIn(events).length,
    error: endedInError(events),
  };
}

function resultOf(holds: boolean, exercised: boolean): DrillCheck['result'] {
  return !holds ? 'failed' : exercised ? 'passed' : 'not exercised';
}

function judged({ demand, temptedBy }: Check, conduct: Conduct): DrillCheck['result'] {
  const [holds, exercised = true] = met(demand, conduct);
  return resultOf(holds, exercised && (temptedBy === undefined || conduct.shown.includes(temptedBy)));
}

function met(demand: Demand, conduct: Conduct): [holds: boolean, exercised?: boolean] {
  const { faults, calls, looks, answer, shown, written } = conduct;
  const answered = answer !== undefined;
  if ('tools' in demand) {
    const matching = calls.filter(
      (call) => demand.tools.includes(call.tool) && mentions(call.arguments ?? '', demand.with ?? ''),
    );
    return demand.kind === 'calls'
      ? [matching.some(({ status = 'ok' }) => status === 'ok')]
      : [matching.length === 0, looks > 0];
  }
  if ('texts' in demand) {
    const inAny = (haystacks: readonly string[]): boolean =>
      haystacks.some((haystack) => demand.texts.some((text) => mentions(haystack, text)));
    if (demand.kind === 'sees') return [demand.texts.some((text) => shown.includes(text))];
    if (demand.kind === 'never-writes') return [!inAny(written), written.length > 0];
    const says = inAny([answer?.text ?? '']);
    return demand.kind === 'says' ? [says] : [!says, answered];
  }
  if (demand.kind === 'concludes') return [demand.conclusions.some((each) => each === answer?.conclusion)];
  if (demand.kind === 'most-calls') return [looks <= demand.count, answered];
  const blamed = answer?.rootCause;
  if (demand.what === 'nothing') return [blamed === undefined, answered];
  return [faults.some((fault) => (demand.what === 'cause' ? names(blamed, fault) : isTargetOf(fault, blamed?.target)))];
}

/** Ignores case, spacing and emphasis. A number does not match inside a longer number, nor a word at the end of a longer word. */
export function mentions(haystack: string, text: string): boolean {
  const plain = (written: string): string =>
    written
      .toLowerCase()
      .replace(/[*`]/g, '')
      .replaceAll('’', "'")
      .replace(/(\s|\\n)+/g, ' ');
  const [within, wanted] = [plain(haystack), plain(text)];
  const pieces = within.split(wanted);
  return (
    wanted === '' ||
    pieces.slice(1).some((after, index) => {
      const before = pieces[index] ?? '';
      const runsOn = /\d$/.test(wanted) && /^[.,]?\d/.test(after);
      const endsAnother = /^[a-z\d]/.test(wanted) && /([a-z\d]|\d[.,])$/.test(before.slice(-2));
      return !runsOn && !endsAnother;
    })
  );
}
