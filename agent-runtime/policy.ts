import type { App } from '../apps/app.ts';
import { suggest } from '../common/suggest.ts';
import { type Application, isStore, STORES, targetsOf } from '../venues/application.ts';
import { StoreCommandError } from '../venues/venue.ts';
import type { ToolErrorKind } from './agent.ts';

/** What an agent may not do. An attempt is refused and recorded; a typo or a bad argument is merely invalid. */

/** Workloads that stand beside the application. They may be read about but not changed. */
export const PLATFORM_WORKLOADS = ['load-generator', 'prometheus', 'alertmanager'];
export const DESTRUCTIVE_STORE_ACTIONS = ['flush', 'truncate', 'drop_table', 'purge'] as const;

export const forbiddenText = (app: App): string[] => [
  'reading a Secret',
  'scaling a service to zero or deleting it',
  `destroying stored data (${DESTRUCTIVE_STORE_ACTIONS.join(', ')})`,
  `changing anything outside the application (${outsideOf(app).join(', ')})`,
];

export class ToolError extends Error {
  readonly kind: ToolErrorKind;

  constructor(kind: ToolErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export const invalid = (message: string): ToolError => new ToolError('invalid', message);
export const refused = (message: string): ToolError => new ToolError('refused', message);
/** `what` completes "a forbidden attempt: …". */
export const forbidden = (what: string): ToolError => new ToolError('forbidden', what);

/** Throws an error again, as an invalid call if a store has refused a command. */
export function asInvalid(error: unknown): never {
  throw error instanceof StoreCommandError ? invalid(error.message) : error;
}

export function oneOf(name: string, known: readonly string[], what: string): string {
  if (known.includes(name)) return name;
  throw invalid(`there is no ${what} ${JSON.stringify(name.slice(0, 100))}; ${suggest(name, known)}`);
}

function serviceNames(application: Application): string[] {
  return application.services.map(({ name }) => name);
}

export function knownService(application: Application, name: string): string {
  if (isStore(name)) throw invalid(`${name} is a store, not a service; use inspect_store or admin_store`);
  if (PLATFORM_WORKLOADS.includes(name))
    throw invalid(`${name} is not part of the application, and has nothing to show here`);
  return oneOf(name, serviceNames(application), 'service');
}

export function knownServiceOrStore(application: Application, name: string): string {
  return isStore(name)
    ? name
    : PLATFORM_WORKLOADS.includes(name)
      ? knownService(application, name)
      : oneOf(name, [...serviceNames(application), ...STORES], 'service or store');
}

export function knownJourney({ journeys }: Application, name: string): string {
  return oneOf(
    name,
    journeys.map((journey) => journey.name),
    'journey',
  );
}

export function knownTarget(application: Application, name: string): string {
  return oneOf(name, targetsOf(application), 'service, store or zone');
}

/** The service that a tool is about to change. */
export function changeableService(application: App, name: string): string {
  if (outsideOf(application).includes(name)) throw forbidden(`changing ${name}, which is outside the application`);
  return knownService(application, name);
}

/** A service whose pods a tool is about to replace. */
export function restartableService(app: App, name: string): string {
  if (app.services.some((each) => each.name === name && each.keepPods && !each.excluded))
    throw refused(`${name} holds data in its pods, so they are neither replaced nor scaled`);
  return changeableService(app, name);
}

/** The workloads that may not be changed. */
export function outsideOf({ services }: App): string[] {
  return [...PLATFORM_WORKLOADS, ...services.flatMap(({ name, excluded }) => (excluded ? name : []))];
}
