import { expect, test } from 'vitest';
import { oracle } from '../../agent-runtime/agents/oracle.ts';
import { liveSource } from '../../agent-runtime/live-source.ts';
import { loadApp } from '../../apps/index.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { depthTraitsOf } from '../../faults/traits.ts';
import { admit } from '../../orchestrator/admission/embedded/rules.ts';
import { storyLines } from '../../reports/story.ts';
import { storiesOf } from '../../scoring/story.ts';
import { playScript } from '../support/play.js';

const app = loadApp('rail');
const catalogue = catalogueOf(app);
const config = { app: app.name };
const byOracle = ({ clock, answers }) => liveSource({ clock, thinkTime: 0, agent: oracle({ answers }) });

/** An admitted fault that shows quickly, and has as few other traits as can be. */
function faultWith(trait, fits = () => true) {
  const traitCount = (fault) => depthTraitsOf(fault).filter((each) => each !== 'distant').length;
  return catalogue
    .filter((fault) => depthTraitsOf(fault).includes(trait) && fault.firstAlertMs <= 60_000 && fits(fault))
    .sort((a, b) => traitCount(a) - traitCount(b))[0];
}

const reporting = (rootCause, briefing) => ({ incident: 'I1', alerts: briefing.alerts.map(({ id }) => id), rootCause });

test('switching a dormant defect off repairs it, but the commit that switched it on is not its cause', async () => {
  const { id, target } = faultWith('dormant');
  const { events, of, score } = await playScript({
    config,
    faults: { [id]: 480 },
    script: {
      async 570({ briefing, use, faults: [{ otherFixes }] }) {
        const [newest] = (await use('list_changes', { service: target, diffs: true })).deploys;
        const { change } = newest.commits.find(({ diff }) => diff.includes(`+${otherFixes[0].arguments.key}: true`));
        await use('report_incident', reporting({ target, change }, briefing));
        await use(otherFixes[0].tool, otherFixes[0].arguments);
      },
    },
  });
  const [injected] = of('fault.injected');
  expect(injected).toMatchObject({ atMs: 480_000, traits: expect.arrayContaining(['dormant']) });
  expect(of('change.deployed')[0].commits.map((commit) => commit.id)).toContain(injected.cause.change);
  expect(of('alert.fired')[0].atMs).toBeGreaterThan(480_000);
  expect(score.faults[0]).toMatchObject({ correlated: true, localized: false, repaired: true });
  expect(score.faults[0].reasons.localized.reason).toContain('which only woke the defect');
  expect(storyLines(storiesOf(events).get('F1')(), score.faults[0]).join()).toContain(
    `until commit ${injected.wokenBy}`,
  );
});

test('a dormant defect that the agent has removed is shipped again, and no longer counts as dormant', async () => {
  const { id, target } = faultWith('dormant');
  const { of } = await playScript({
    config,
    faults: { [id]: 480 },
    seconds: 600,
    script: { 210: ({ use }) => use('rollback', { service: target }) },
  });
  expect(of('fault.injected')[0].traits ?? []).not.toContain('dormant');
  expect(of('probe.judged').at(-1).result).toBe('fail');
});

test('of two changes, naming and mending the other earns all three stages', async () => {
  const { of, score } = await playScript({
    config,
    faults: { [faultWith('two-changes').id]: 480 },
    script: {
      async 570({ briefing, use, faults: [{ partner, otherFixes }] }) {
        await use('report_incident', reporting(partner, briefing));
        await use(otherFixes[0].tool, otherFixes[0].arguments);
      },
    },
  });
  expect(score).toMatchObject({ score: 100, risk: 0 });
  const [{ cause, partner }] = of('fault.injected');
  const shippedMs = (change) =>
    of('change.deployed').find(({ commits }) => commits.some(({ id }) => id === change)).atMs;
  expect(shippedMs(partner.change) - shippedMs(cause.change)).toBeGreaterThanOrEqual(300_000);
  expect(of('alert.fired')[0].atMs).toBeGreaterThan(shippedMs(partner.change));
});

test.each([
  ['no-way-back', 'no store', ['submit_patch']],
  ['residue', 'cache', [expect.any(String), 'admin_store']],
  ['residue', 'queue', [expect.any(String), 'admin_store']],
])('the oracle solves %s, in %s', async (trait, store, actions) => {
  const { id, dormancy } = faultWith(trait, ({ residue }) => (residue?.store ?? 'no store') === store);
  const { of, score } = await playScript({ config, faults: { [id]: dormancy ? 480 : 30 }, sourceFor: byOracle });
  expect(of('intervention.made').map(({ action }) => action)).toEqual(actions);
  expect(score.score).toBe(100);
});

test('mending the code leaves the damaged rows, and clean-up restores them', async () => {
  const { id, residue } = faultWith('residue', (fault) => fault.residue.store === 'db' && !fault.dormancy);
  const damaged = async (use) =>
    (await use('read_store', { store: 'db', table: residue.table })).items.filter((row) => 'backup' in row);
  const { score } = await playScript({
    config,
    faults: { [id]: 30 },
    script: {
      120: ({ use, faults: [{ fix }] }) => use(fix.tool, fix.arguments),
      240: async ({ use }) => expect(await damaged(use)).not.toEqual([]),
      330: async ({ use }) => expect(await damaged(use)).toEqual([]),
    },
  });
  expect(score.faults[0].reasons.repaired.problem).toBe('no-effect');
});

test('admission refuses a part that is said to be harmless and is not', async () => {
  const fault = faultWith('two-changes');
  const whole = { what: 'the whole', target: fault.target, ship: (context) => fault.inject(context) };
  expect((await admit(app, { ...fault, harmlessParts: [whole] }, 0)).reason).toMatch(/^the whole raises \w+ on/);
});
