import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import type { V1ConfigMap } from '@kubernetes/client-node';
import { build } from 'esbuild';
import { sum } from '../../../common/collections.ts';
import { builtPath } from '../../../common/product.ts';
import type { Application } from '../../application.ts';
import { configMapOf } from './config-map.ts';

/** A ConfigMap holds 1 MiB at most. */
const MAX_BYTES = 900_000;
/** Libraries written as CommonJS ask for Node's own modules this way. */
const REQUIRE =
  "import { createRequire as $createRequire } from 'node:module'; const require = $createRequire(import.meta.url);";

/** Everything that a pod runs except the service's source, bundled for a stock Node.js image. */
export async function runtimeConfigMaps(namespace: string, application: Application): Promise<V1ConfigMap[]> {
  const journeys = application.journeysText?.();
  const entryPoints = {
    service: builtPath('venues/kubernetes/pods/service/main'),
    control: builtPath('venues/kubernetes/pods/control/main'),
    reference: builtPath('venues/kubernetes/pods/reference/main'),
    ...(journeys === undefined && { journeys: application.journeysModule }),
  };
  const wasm = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');
  const bundled = await bundledConfigMaps(namespace, entryPoints, [wasm]);
  return journeys === undefined
    ? bundled
    : [...bundled, configMapOf(namespace, 'runtime', { 'journeys.mjs': journeys })];
}

/** Each entry point becomes NAME.mjs. `files` go beside them as they are. */
export async function bundledConfigMaps(
  namespace: string,
  entryPoints: Record<string, string>,
  files: readonly string[] = [],
): Promise<V1ConfigMap[]> {
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['pg-native'],
    banner: { js: REQUIRE },
    outdir: '/',
    outExtension: { '.js': '.mjs' },
    write: false,
    logLevel: 'silent',
  });
  const packs: Record<string, Uint8Array>[] = [];
  for (const { path, contents } of [...outputFiles, ...files.map((path) => ({ path, contents: readFileSync(path) }))]) {
    const fits = packs.find(
      (pack) => sum(Object.values(pack).map(({ length }) => length)) + contents.length <= MAX_BYTES,
    );
    if (fits) fits[basename(path)] = contents;
    else packs.push({ [basename(path)]: contents });
  }
  return packs.map((pack) => configMapOf(namespace, 'runtime', pack));
}
