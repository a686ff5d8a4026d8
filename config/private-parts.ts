import { appFromFolder } from '../apps/folder.ts';
import type { Bundle } from '../bundles/read.ts';
import type { PrivateParts } from '../orchestrator/runs/recorded.ts';
import { folderForBundle, folderHashesOf } from './app-folder/of-bundle.ts';
import { admittedPack, openPack } from './pack-folder.ts';

/** Reads the values of `--fault-pack` and `--app` for a bundle. */
export function privatePartsOf(
  bundle: Bundle,
  packPaths: readonly string[],
  appPath: string | undefined,
): PrivateParts {
  const appFolder = appPath === undefined ? undefined : folderForBundle(bundle, appPath);
  // A pack cannot be read without its application, and the lack of that is the first thing to tell the user.
  if (!appFolder && folderHashesOf(bundle)) return { packs: [], appFolder };
  const app = appFolder?.contents && appFromFolder(appFolder.contents);
  return { packs: packPaths.map((path) => admittedPack(openPack(path, app))), appFolder };
}
