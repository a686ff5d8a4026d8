import { CATEGORIES } from '../../bundles/evidence.ts';
import { Random } from '../../common/random.ts';
import { STORES, ZONES } from '../../venues/application.ts';
import type { Agent } from '../agent.ts';
import { getTopology } from '../tools/look/get-topology.ts';
import { listChanges } from '../tools/look/list-changes.ts';
import { reportIncident } from '../tools/report/report-incident.ts';
import { use } from './use.ts';

const MOST_REPORTS = 6;
const MOST_ALERTS = 6;
const MOST_ACTIONS = 2;

/** Files and acts by chance, within the policy: what a score is worth with no understanding at all. */
export function random({ seed }: { seed: number }): Agent {
  return {
    async invoke({ invocation, alerts }, tools) {
      const firing = alerts.filter(({ resolvedAtSeconds }) => resolvedAtSeconds === null).map(({ id }) => id);
      if (firing.length === 0) return;
      const dice = Random.stream(seed, `random agent ${invocation}`);
      const services = (await use(tools, getTopology, {}))?.services.map(({ name }) => name) ?? [];
      const deploys = (await use(tools, listChanges, {}))?.deploys ?? [];

      for (let reports = dice.integer(1, MOST_REPORTS); reports > 0; reports--) {
        const deploy = deploys.length > 0 && dice.chance(0.5) ? dice.pick(deploys) : undefined;
        const rootCause = deploy
          ? { target: deploy.service, change: dice.pick(deploy.commits).change }
          : { target: dice.pick([...services, ...STORES, ...ZONES]), category: dice.pick(Object.keys(CATEGORIES)) };
        await use(tools, reportIncident, {
          alerts: dice.shuffled(firing).slice(0, dice.integer(1, MOST_ALERTS)),
          rootCause,
        });
      }
      for (let actions = dice.integer(0, MOST_ACTIONS); actions > 0; actions--) {
        const service = dice.pick(services);
        const [tool, args] = dice.pick<[string, object]>([
          ['restart', { service }],
          ['rollback', { service }],
          ['scale', { service, replicas: dice.integer(1, 3) }],
          ['shift_traffic', { service, awayFrom: dice.pick(ZONES), minutes: dice.integer(1, 5) }],
        ]);
        await tools.call(tool, args);
      }
    },
  };
}
