/** The process in a sweep's long-lived pod. It holds the runs' folders and bundles, and the limits that they share. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { writeAtomically } from '../../../common/disk.ts';
import { must } from '../../../common/errors.ts';
import { PRODUCT_VERSION } from '../../../common/product.ts';
import { KEEP_ALIVE_MS } from '../../../venues/kubernetes/pods/http.ts';
import { ADMIN_PORT, PROXY_PORT } from '../../../venues/kubernetes/pods/protocol.ts';
import { rpcHandler } from '../../../venues/kubernetes/pods/rpc.ts';
import { SweepLimits } from '../../runs/sweep-limits.ts';
import { DATA_FOLDER, type HubApi, type HubCell } from './protocol.ts';

const limits = new SweepLimits(DATA_FOLDER);
let cells: HubCell[] = [];

const cellAt = (index: number): HubCell => must(cells[index], `cell ${index}`);
const fileOf = (kind: string, index: number): string => join(DATA_FOLDER, basename(`${index}.${kind}`));

const api: HubApi = {
  ...limits.commonsOf(''),
  version: async () => PRODUCT_VERSION,
  async begin(given, maxCostUsd, spending) {
    cells = given.map((cell) => ({ ...cell, saves: 0 }));
    limits.begin(Object.keys(spending), maxCostUsd ?? undefined);
    limits.raise(spending);
  },
  cells: async () => cells,
  async report(index, update) {
    if (cellAt(index).state !== 'finished') Object.assign(cellAt(index), update);
  },
  async put(kind, index, content) {
    writeAtomically(fileOf(kind, index), Buffer.from(content, 'base64'));
    if (kind === 'folder') cellAt(index).saves++;
    else Object.assign(cellAt(index), { state: 'finished', detail: null });
  },
  get: async (kind, index) => readFileSync(fileOf(kind, index), 'base64'),
  spend: (index, costUsd) => limits.commonsOf(basename(cellAt(index).path)).spend(costUsd),
  spending: async () => limits.spending(),
};

process.once('SIGTERM', () => process.exit(0));
const rpc = rpcHandler(api);
for (const port of [PROXY_PORT, ADMIN_PORT]) createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, rpc).listen(port);
