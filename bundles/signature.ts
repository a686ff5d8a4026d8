import { type KeyObject, sign, verify } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { writeAtomically } from '../common/disk.ts';
import { signaturePathOf } from './beside.ts';

/** A signature is the 64 bytes of Ed25519 over the bundle's file, so OpenSSL can check it too. The bundle is not touched. */

export function signBundle(path: string, packed: Buffer, privateKey: KeyObject): string {
  writeAtomically(signaturePathOf(path), sign(null, packed, privateKey));
  return signaturePathOf(path);
}

export function signatureProblem(path: string, packed: Buffer, publicKey: KeyObject): string | undefined {
  const signature = signaturePathOf(path);
  if (!existsSync(signature)) return `it is not signed: there is no ${signature}`;
  const holds = verify(null, packed, publicKey, readFileSync(signature));
  return holds ? undefined : 'it was signed with another key, or has changed since it was signed';
}
