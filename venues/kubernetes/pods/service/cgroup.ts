import { existsSync, readFileSync } from 'node:fs';

/** What the kernel has charged to this container, under either version of cgroups. */

const ROOT = '/sys/fs/cgroup';
const isVersion2 = existsSync(`${ROOT}/cgroup.controllers`);

function figure(file: string, pattern: RegExp): number {
  return Number(pattern.exec(readFileSync(`${ROOT}/${file}`, 'utf8'))?.[1]);
}

/** Without the page cache, which the kernel takes back before it kills anything. */
export function usedMemoryBytes(): number {
  return isVersion2 ? figure('memory.stat', /^anon (\d+)/m) : figure('memory/memory.stat', /^total_rss (\d+)/m);
}

export function usedCpuMs(): number {
  return isVersion2 ? figure('cpu.stat', /^usage_usec (\d+)/m) / 1e3 : figure('cpuacct/cpuacct.usage', /(\d+)/) / 1e6;
}
