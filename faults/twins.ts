import type { App } from '../apps/app.ts';
import { editsBetween } from '../changes/edits.ts';
import { type Change, changesOf } from '../changes/library.ts';
import { type PatchFile, patched, patchFilesOf } from '../changes/patch-file.ts';
import { InputError } from '../common/errors.ts';

/** A change of the library with a bug in it. It has the sound change's message, and its own `after` and `edits`. */
export interface Twin extends Change {
  sound: Change;
  mechanism: string;
  /** What the bug is. No agent sees it. */
  bug: string;
  trailers: PatchFile['trailers'];
  /** The patch file, for error messages. */
  path: string;
}

const loaded = new WeakMap<App['files'], Twin[]>();

export function twinsOf(app: App): readonly Twin[] {
  const twins =
    loaded.get(app.files) ??
    patchFilesOf(app).flatMap((file) => (file.variant ? twinIn(app, file, changesOf(app, file.service)) : []));
  loaded.set(app.files, twins);
  return twins;
}

/** Throws an `InputError` that names the file if it does not fit on top of its sound change. */
export function twinIn(app: App, file: PatchFile, changes: readonly Change[]): Twin {
  const { path, slug, variant: mechanism = '', message: bug, trailers } = file;
  const sound = changes.find((change) => change.slug === slug);
  if (!sound) throw new InputError(`${path}: a twin needs its sound change, ${slug}.patch, beside it`);
  const after = patched(app, sound.after, file);
  return { ...sound, after, edits: editsBetween(sound.before, after), sound, mechanism, bug, trailers, path };
}
