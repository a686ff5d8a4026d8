import type { App } from '../apps/app.ts';
import type { FaultSites } from '../apps/fault-sites.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { serviceOf } from './code.ts';
import { CODE_MECHANISMS, MECHANISMS } from './mechanisms.ts';
import { twinsOf } from './twins.ts';

/** Throws if an application's sites name a mechanism or a service that does not exist. Such a site would go unused. */
export function checkSites(app: App, sites: FaultSites): void {
  const { code = {}, config = {}, hidingChanges = {}, clockSensitive = [], polls = [] } = sites;
  const check = (kind: string, names: readonly string[], known: readonly string[]): void => {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new Error(`apps/${app.name}/faults: there is no ${kind} "${unknown}"; ${suggest(unknown, known)}`);
  };
  for (const [family, listed] of Object.entries({ code, config })) {
    const mechanisms = MECHANISMS.filter((mechanism) => mechanism.family === family).map(({ name }) => name);
    check(`${family} mechanism`, Object.keys(listed), mechanisms);
  }
  const codeMechanisms = CODE_MECHANISMS.map(({ name }) => name);
  for (const { path, mechanism, service, slug } of twinsOf(app)) {
    if (!codeMechanisms.includes(mechanism))
      throw new InputError(`${path}: there is no code mechanism "${mechanism}"; ${suggest(mechanism, codeMechanisms)}`);
    if (code[mechanism]?.some((site) => serviceOf(site) === service && site.in === slug))
      throw new Error(
        `${path}: apps/${app.name}/faults has a fault ${mechanism}/${service}/${slug} too; rename the change`,
      );
  }
  const targets = [
    ...Object.values(code).flat().map(serviceOf),
    ...Object.values(config).flatMap(Object.keys),
    ...Object.keys(hidingChanges),
    ...clockSensitive,
    ...polls.map(({ service }) => service),
  ];
  const services = app.services.map(({ name }) => name);
  check('service', targets, services);
}
