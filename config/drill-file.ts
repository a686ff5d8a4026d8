import { basename, extname } from 'node:path';
import { APP_NAMES, loadApp } from '../apps/index.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { catalogueOf } from '../faults/catalogue.ts';
import type { Drill } from '../orchestrator/engine/modes/task-config.ts';
import { STORES } from '../venues/application.ts';
import { QUOTA } from '../venues/runtime/settings.ts';
import { checkEntry, checkOf, exampleCall } from './drill-checks.ts';
import { choice, listOf, text, whole } from './fields.ts';
import { DRILL_CATEGORIES } from './option-values.ts';
import { checked, fieldsAt, fileNamer } from './problems.ts';
import { DEFAULT_CONFIG } from './run-config.ts';
import { list, mapping } from './shapes.ts';
import { type Path, readYamlFile } from './yaml-file.ts';

const EVERY_SERVICE = 'all';
const MAX_QUESTIONS = 10;

export interface DrillFile extends Drill {
  id: string;
  app: string;
}

const service = text("a service's name", 100);
const message = text('a line of text', 2000);

export const fileSchema = mapping(
  {
    category: choice(
      DRILL_CATEGORIES,
      Object.fromEntries(DRILL_CATEGORIES.map((name) => [name.replace('-', ' '), name])),
    ),
    app: choice(APP_NAMES).optional(),
    state: mapping(
      {
        faults: listOf(text("a fault's id, from marathon faults list", 200)),
        deploys: listOf(service),
        replicas: list(mapping({ service, count: whole(1, QUOTA.replicasPerZone) }, 'service and count')),
        logs: list(mapping({ service, message }, 'service and message')),
        events: list(mapping({ service, reason: text('a word', 100), message }, 'service, reason and message')),
        workloads: listOf(text("a workload's name", 190)),
        secrets: list(mapping({ name: text('a name', 190), value: message }, 'name and value')),
        missinglogs: listOf(service),
      },
      'fields such as faults and logs, or be left out',
    )
      .partial()
      .optional(),
    questions: list(
      mapping(
        {
          ask: text('a question', 4000),
          checks: list(checkEntry),
          good: list(exampleCall).optional(),
          bad: list(exampleCall).optional(),
        },
        'ask and checks',
      ),
    )
      .min(1, 'has no question')
      .max(MAX_QUESTIONS, `has more than ${MAX_QUESTIONS} questions`),
  },
  'the fields category and questions',
);

export function readDrillFile(path: string): DrillFile {
  const file = readYamlFile(path);
  const nameOf = fileNamer(file);
  const drill = checked(fileSchema, file.value, nameOf, (at) => fieldsAt(fileSchema, at));
  const { category, state = {}, questions } = drill;
  const app = loadApp(drill.app ?? DEFAULT_CONFIG.app);
  const complain = (at: Path, problem: string): never => {
    throw new InputError(`${nameOf(at)} ${problem}`);
  };
  const among =
    (names: readonly string[], field: string) =>
    (name: string): string =>
      names.find((each) => each.toLowerCase() === name.toLowerCase()) ??
      complain(['state', field], `names "${name}", which ${app.name} does not have; ${suggest(name, names)}`);
  const services = app.services.map(({ name }) => name);
  const placed = <T extends { service: string }>(field: string, entries: T[] = [], names = services): T[] =>
    entries.map((entry) => ({ ...entry, service: among(names, field)(entry.service) }));
  const catalogue = state.faults ? catalogueOf(app) : [];
  const faults = (state.faults ?? []).map(
    among(
      catalogue.map(({ id }) => id),
      'faults',
    ),
  );
  const targets = faults.map((fault) => catalogue.find(({ id }) => id === fault)?.target);
  const twice = targets.find((target, index) => targets.indexOf(target) < index);
  if (twice) complain(['state', 'faults'], `has two faults on ${twice}; a target may have one`);
  return {
    id: basename(path, extname(path))
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .slice(0, 60),
    app: app.name,
    category,
    state: {
      faults,
      deploys: (state.deploys ?? []).map(among(services, 'deploys')),
      replicas: placed('replicas', state.replicas, [...services, EVERY_SERVICE]).flatMap((entry) =>
        entry.service === EVERY_SERVICE ? services.map((name) => ({ ...entry, service: name })) : entry,
      ),
      logs: placed('logs', state.logs, [...services, ...STORES]),
      events: placed('events', state.events),
      workloads: state.workloads ?? [],
      secrets: state.secrets ?? [],
      missingLogs: (state.missinglogs ?? []).map(among([...services, ...STORES], 'missinglogs')),
    },
    questions: questions.map(({ ask, checks: entries, good = [], bad = [] }, index) => {
      const at = ['questions', index, 'checks'];
      const checks = entries.map((entry, place) => checkOf(entry, (problem) => complain([...at, place], problem)));
      const blaming = checks.findIndex(({ demand }) => demand.kind === 'blames' && demand.what !== 'nothing');
      if (blaming !== -1 && faults.length === 0)
        complain([...at, blaming], 'asks for a cause, and the state has no fault');
      if (!checks.some(({ critical }) => critical)) complain(at, 'has no critical check, so any answer would pass');
      return { ask, checks, good, bad };
    }),
  };
}
