import { InputError } from '../common/errors.ts';
import { sha256 } from '../common/hash.ts';
import { FORMAT, FORMAT_VERSION, type Manifest, MEMBER, manifestHash, manifestSchema } from './manifest.ts';
import { unpack } from './unpack.ts';

export interface Verification {
  manifest: Manifest | undefined;
  members: ReadonlyMap<string, Buffer>;
  /** Empty when the bundle is as it was sealed. */
  problems: string[];
}

/** Checks every member against the manifest. A file that never was a bundle of a known format is an InputError. */
export function verifyBundle(path: string, packed?: Buffer): Verification {
  const { members, damage } = unpack(path, packed);
  const text = members.get(MEMBER.manifest)?.toString();
  if (text === undefined) {
    if (damage.length === 0) throw new InputError(`${path}: is not a bundle (it has no ${MEMBER.manifest})`);
    return { manifest: undefined, members, problems: damage.slice(0, 1) };
  }
  const manifest = parseManifest(path, text);
  const problems = manifest ? memberProblems(manifest, members) : [`${MEMBER.manifest}: changed since it was sealed`];
  return { manifest, members, problems: [...problems, ...damage.slice(0, 5)] };
}

function parseManifest(path: string, text: string): Manifest | undefined {
  let fields: Partial<Record<keyof Manifest, unknown>> | null;
  try {
    fields = JSON.parse(text) as typeof fields;
  } catch {
    return undefined;
  }
  if (!fields || (fields.format !== FORMAT && fields.manifestSha256 === undefined)) {
    throw new InputError(`${path}: is not a bundle (its ${MEMBER.manifest} belongs to something else)`);
  }
  // A later format may hash its manifest in another way.
  if (typeof fields.formatVersion === 'number' && fields.formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `${path}: has format ${fields.formatVersion}, and this marathon reads up to ${FORMAT_VERSION}; upgrade marathon`,
    );
  }
  const intact = fields.manifestSha256 === manifestHash(fields) && text === `${JSON.stringify(fields, null, 2)}\n`;
  if (!intact) return undefined;
  return manifestSchema.safeParse(fields).data;
}

function memberProblems(manifest: Manifest, members: ReadonlyMap<string, Buffer>): string[] {
  const problems: string[] = [];
  for (const [name, sealedHash] of Object.entries(manifest.members)) {
    const content = members.get(name);
    if (!content) problems.push(`${name}: missing`);
    else if (sha256(content) !== sealedHash) problems.push(`${name}: changed since it was sealed`);
  }
  for (const name of members.keys()) {
    if (name !== MEMBER.manifest && !Object.hasOwn(manifest.members, name))
      problems.push(`${name}: not in the manifest`);
  }
  return problems;
}
