import { dirname, relative } from 'node:path';
import { Document, isSeq, visit } from 'yaml';
import { z } from 'zod';
import { unique } from '../common/collections.ts';
import { formatDuration } from '../common/duration.ts';
import { faultIdOf } from '../schedules/schedule.ts';
import { filePath, yesOrNo } from './fields.ts';
import { within } from './given.ts';
import { checked, fieldsAt, fileNamer } from './problems.ts';
import { faultIds, handOverTime } from './rerun-options.ts';
import { readYamlFile } from './yaml-file.ts';

/** A must-pass file names faults by their ids alone, so an agent that can read it learns no ground truth. */

const HEADER = ` The faults that the agent must win, for: marathon gate --must-pass FILE
 Each entry is one rerun of a recorded run. marathon diff --must-pass FILE adds to this file, and drops other comments.`;

export interface MustPassEntry {
  /** In the file, the path starts from the file's folder. */
  bundle: string;
  faults: string[];
  fromMs?: number | undefined;
  emptyWorkspace?: boolean | undefined;
}

const entrySchema = z.strictObject(
  { bundle: filePath, faults: faultIds, from: handOverTime.optional(), emptyworkspace: yesOrNo.optional() },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have the fields bundle and faults' : undefined) },
);

export const fileSchema = z.strictObject(
  { runs: z.array(entrySchema, { error: 'must be a list, in which each entry starts with "- bundle:"' }) },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have a field runs, with a list' : undefined) },
);

/** `where` is each entry's file and line, for errors. */
export function readMustPassFile(path: string): (MustPassEntry & { where: string })[] {
  const file = readYamlFile(path);
  const { runs } = checked(fileSchema, file.value, fileNamer(file), (at) => fieldsAt(fileSchema, at));
  return runs.map(({ bundle, faults, from, emptyworkspace }, index) => ({
    bundle: within(dirname(path), bundle),
    faults: unique(faults.map(faultIdOf)),
    fromMs: from,
    emptyWorkspace: emptyworkspace,
    where: file.locate(['runs', index]),
  }));
}

export function mustPassText(path: string, entries: readonly MustPassEntry[]): string {
  const runs = entries.map(({ bundle, faults, fromMs, emptyWorkspace }) => ({
    bundle: relative(dirname(path), bundle),
    faults,
    from: fromMs === undefined ? undefined : formatDuration(fromMs),
    'empty-workspace': emptyWorkspace,
  }));
  const document = new Document({ runs }, { aliasDuplicateObjects: false });
  document.commentBefore = HEADER;
  visit(document, {
    Pair(_key, { key, value }) {
      if (String(key) === 'faults' && isSeq(value)) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
