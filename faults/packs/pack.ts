import { z } from 'zod';
import type { App } from '../../apps/app.ts';
import type { CodeSite } from '../../apps/fault-sites.ts';
import { applyEdits, editsBetween } from '../../changes/edits.ts';
import { changeNamed } from '../../changes/library.ts';
import { InputError } from '../../common/errors.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';
import { type AdmittedFault, fromStoredAdmission, storedAdmissionSchema } from '../catalogue.ts';
import { codeSite, editsOf } from '../code.ts';
import { configSite } from '../config.ts';
import { type Fault, faultId, type Site } from '../fault.ts';
import { twinSite } from '../twin-site.ts';

const named = { name: z.string(), mechanism: z.string(), service: z.string() };

/**
 * A defect that is not in the catalogue: edits to one file of a service, or a wrong value for one of its settings. With
 * `change`, the edits are to the file as that change of the library leaves it.
 */
const packedDefectSchema = z.union([
  z.object({
    ...named,
    change: z.string().optional(),
    file: z.string(),
    edits: z.array(z.object({ find: z.string(), replace: z.string() })),
  }),
  z.object({
    ...named,
    setting: z.string(),
    value: z.union([z.string(), z.number(), z.boolean()]),
    zones: z.enum(['one', 'both']),
  }),
]);
export type PackedDefect = z.infer<typeof packedDefectSchema>;
export type PackedCode = Extract<PackedDefect, { file: string }>;

/** A pack in a run's config. A bundle keeps the name and the hash, and not the defects. */
export const faultPackSchema = z.object({
  name: z.string(),
  sha256: z.string(),
  admitted: z.array(z.object({ defect: packedDefectSchema, admission: storedAdmissionSchema })).optional(),
});
export type FaultPack = z.infer<typeof faultPackSchema>;

/** The hash covers the defects and their admissions, so reformatting the pack's files does not change it. */
export function packOf(app: App, name: string, admitted: NonNullable<FaultPack['admitted']>): FaultPack {
  return { name, sha256: sha256(canonicalJson({ app: app.name, name, admitted })), admitted };
}

/** Throws an `EditConflict` if the defect's edits do not apply. Its code is never trusted. */
export function packedFault(app: App, pack: string, defect: PackedDefect): Fault {
  const { name, service } = defect;
  const mechanism = `${pack}:${defect.mechanism}`;
  const site =
    'file' in defect
      ? packedCodeSite(app, mechanism, defect)
      : configSite(app, mechanism, service, { key: defect.setting, value: defect.value, variant: name }, defect.zones);
  return {
    ...site,
    id: faultId(mechanism, site),
    family: 'file' in defect ? 'code' : 'config',
    mechanism,
    summary: `A defect from the pack ${pack}.`,
    touchesNodes: false,
    part: undefined,
    pack,
  };
}

function packedCodeSite(app: App, mechanism: string, defect: PackedCode): Site {
  const { name, service, change, file, edits } = defect;
  const site: CodeSite = {
    file: `${service}/${file}`,
    in: name,
    edits: edits.map(({ find, replace }) => [find, replace]),
  };
  if (change === undefined) return codeSite(app, mechanism, site, false);
  const sound = changeNamed(app, service, change);
  const after = applyEdits(sound.after, editsOf(app, site)).tree;
  const flawed = { ...sound, sound, after, edits: editsBetween(sound.before, after), trusted: false };
  return { ...twinSite(app, { ...flawed, mechanism, bug: name, trailers: {}, path: name }), variant: name };
}

export function faultsOfPack(app: App, { name, sha256: hash, admitted }: FaultPack): AdmittedFault[] {
  if (!admitted) throw new InputError(`this needs the fault pack ${name}, with the hash ${hash}`);
  return admitted.map(({ defect, admission }) => ({
    ...packedFault(app, name, defect),
    ...fromStoredAdmission(admission),
  }));
}
