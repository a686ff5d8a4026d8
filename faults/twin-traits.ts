import type { App } from '../apps/app.ts';
import { type Change, changeNamed, requirementsOf } from '../changes/library.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { parseResidue, type Residue } from './residue.ts';
import type { Twin } from './twins.ts';

const TRAILERS = ['Wakes', 'Needed-by', 'With', 'Residue'];

/** What a twin's trailers say about it. */
export interface TwinTraits {
  /** The flag behind which the bug lies. */
  wakes: string | undefined;
  /** The sound change that is shipped on top of it. */
  neededBy: Change | undefined;
  /** The sound change of another service without which it does no harm. */
  partner: Change | undefined;
  residue: Residue | undefined;
}

/** Throws an `InputError` that names the twin's file if a trailer is unknown or names what is not there. */
export function traitsOfTwin(app: App, twin: Twin): TwinTraits {
  const { service, slug, path, trailers } = twin;
  const { Wakes: wakes, 'Needed-by': dependent, With: other, Residue: residue } = trailers;
  const problem = (text: string): InputError => new InputError(`${path}: ${text}`);
  const named = (inService: string, name: string): Change => {
    try {
      return changeNamed(app, inService, name);
    } catch (error) {
      throw problem(messageOf(error));
    }
  };

  const unknown = Object.keys(trailers).find((name) => !TRAILERS.includes(name));
  if (unknown) throw problem(`a twin has no trailer "${unknown}"; ${suggest(unknown, TRAILERS)}`);
  const flags = [twin, ...requirementsOf(twin)].flatMap((change) => change.flags);
  if (wakes !== undefined && !flags.includes(wakes))
    throw problem(`"${wakes}" is no flag of its change, or of one that it requires; ${suggest(wakes, flags)}`);
  const neededBy = dependent === undefined ? undefined : named(service, dependent);
  if (neededBy && !requirementsOf(neededBy).some((each) => each.slug === slug))
    throw problem(`${dependent} must have the trailer "Requires: ${slug}"`);
  const [otherService = '', otherSlug = ''] = other?.split('/') ?? [];
  if (otherService === service) throw problem('"With:" must name a change of another service');
  return {
    wakes,
    neededBy,
    partner: other === undefined ? undefined : named(otherService, otherSlug),
    residue: residue === undefined ? undefined : parseResidue(app, service, residue, path),
  };
}
