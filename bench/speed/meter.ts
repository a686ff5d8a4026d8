/** Loaded before a command, into each of its threads. At the end it writes what the command has used to descriptor 3. */
import { writeSync } from 'node:fs';
import { getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';
import { Mesh } from '../../venues/runtime/mesh.ts';

export interface Used {
  cpuSeconds: number;
  peakMb: number;
  /** Calls to a service: the users' and the probes', in the run and in its paired run. */
  hops: number;
}

if (isMainThread) setEnvironmentData('hops', new SharedArrayBuffer(4));
const hops = new Uint32Array(getEnvironmentData('hops') as SharedArrayBuffer);
const send = Reflect.get(Mesh.prototype, 'send');
Mesh.prototype.send = function (...call): void {
  Atomics.add(hops, 0, 1);
  send.apply(this, call);
};

if (isMainThread) {
  process.on('exit', () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const used: Used = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, hops: hops[0] ?? 0 };
    writeSync(3, JSON.stringify(used));
  });
}
