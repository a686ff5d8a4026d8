import { z } from 'zod';
import { featuresOf } from '../../apps/app.ts';
import { InputError } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { tuneV8 } from '../../common/tuning.ts';
import { appChoice, openApp } from '../../config/app-source.ts';
import { text, whole } from '../../config/fields.ts';
import { MAX_SEED } from '../../config/limits.ts';
import { packName } from '../../config/pack-file.ts';
import { admittedPack, claimPackFolder, openPack, writePack } from '../../config/pack-folder.ts';
import { checkedFlags } from '../../config/problems.ts';
import { generate } from '../../orchestrator/admission/generate.ts';
import { bar } from '../../reports/progress.ts';
import { EXIT, exitWith, note, printJson } from '../exit.ts';
import { StatusLine } from '../status-line.ts';

const flagsSchema = z.object({
  app: appChoice(),
  seed: whole(0, MAX_SEED),
  count: whole(1, 1000),
  name: packName,
  out: text('a folder', 4096),
  json: z.boolean().optional(),
});

export async function faultsGenerate(flags: unknown): Promise<void> {
  tuneV8();
  const { seed, count, name, out, json, ...options } = checkedFlags(flagsSchema, flags);
  const app = openApp(options.app).load();
  if (!featuresOf(app).source)
    throw new InputError(`${options.app} has no source to mutate; marathon app new writes an application that has`);
  claimPackFolder(out);
  const status = new StatusLine();
  const onProgress = (done: number): void =>
    status.update(done / count, () => `${bar(done / count)} ${done}/${count} admitted`);
  const tried = await generate(app, { pack: name, seed, count, onProgress }).finally(() => status.clear());

  const admitted = tried.filter(({ verdict }) => verdict.admitted);
  if (admitted.length < count) {
    note(`${app.name} has only ${plural(admitted.length, 'mutant')} that admission takes`);
    exitWith(EXIT.failed);
  }
  if (admitted.length === 0) return;
  writePack(
    out,
    name,
    app,
    admitted.map(({ defect, verdict }) => ({ defect, admission: verdict.admission })),
  );
  const { sha256 } = admittedPack(openPack(out, app));
  const faults = admitted.map(({ verdict }) => verdict.id);
  if (json) return printJson({ pack: out, name, app: app.name, sha256, tried: tried.length, faults });
  process.stdout.write(
    `${plural(faults.length, 'defect')} admitted, of ${plural(tried.length, 'mutant')} tried\npack  ${out}, ${sha256}\n` +
      `Use it with: marathon run --app ${options.app} --fault-pack ${out}\n`,
  );
}
