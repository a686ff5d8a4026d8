import type { ModeName } from '../../bundles/task.ts';
import { adminStore } from './act/admin-store.ts';
import { restart } from './act/restart.ts';
import { revertChange } from './act/revert-change.ts';
import { rollback } from './act/rollback.ts';
import { scale } from './act/scale.ts';
import { setConfig } from './act/set-config.ts';
import { setResources } from './act/set-resources.ts';
import { shiftTraffic } from './act/shift-traffic.ts';
import { submitPatch } from './act/submit-patch.ts';
import { describe } from './look/describe.ts';
import { getConfig } from './look/get-config.ts';
import { getEvents } from './look/get-events.ts';
import { getFailedJourneys } from './look/get-failed-journeys.ts';
import { getLogs } from './look/get-logs.ts';
import { getOperation } from './look/get-operation.ts';
import { getTopology } from './look/get-topology.ts';
import { getTraces } from './look/get-traces.ts';
import { inspectBalancer } from './look/inspect-balancer.ts';
import { inspectStore } from './look/inspect-store.ts';
import { listAlerts } from './look/list-alerts.ts';
import { listChanges } from './look/list-changes.ts';
import { listWorkloads } from './look/list-workloads.ts';
import { queryMetrics } from './look/query-metrics.ts';
import { readSource } from './look/read-source.ts';
import { readStore } from './look/read-store.ts';
import { searchSource } from './look/search-source.ts';
import { sendRequest } from './look/send-request.ts';
import { showChange } from './look/show-change.ts';
import { wait } from './look/wait.ts';
import { listFiles } from './remember/list-files.ts';
import { readFile } from './remember/read-file.ts';
import { writeFile } from './remember/write-file.ts';
import { answer } from './report/answer.ts';
import { escalate, resolve } from './report/declare.ts';
import { reportIncident } from './report/report-incident.ts';
import type { Tool } from './tool.ts';

const ALL: readonly Tool[] = [
  listAlerts,
  getTopology,
  queryMetrics,
  getLogs,
  getTraces,
  getFailedJourneys,
  listWorkloads,
  describe,
  getEvents,
  getConfig,
  listChanges,
  showChange,
  readSource,
  searchSource,
  inspectStore,
  readStore,
  inspectBalancer,
  sendRequest,
  getOperation,
  wait,
  listFiles,
  readFile,
  writeFile,
  reportIncident,
  restart,
  scale,
  rollback,
  revertChange,
  setConfig,
  setResources,
  submitPatch,
  shiftTraffic,
  adminStore,
];

const OF_A_MODE: Record<ModeName, readonly Tool[]> = {
  episode: [resolve, escalate],
  arena: [resolve, escalate],
  drill: [answer],
};

/** The tools of a mode or, with no mode, those of a marathon. */
export function toolsOf(mode?: ModeName): ReadonlyMap<string, Tool> {
  return new Map([...ALL, ...(mode ? OF_A_MODE[mode] : [])].map((each) => [each.name, each]));
}

/** The tools that every mode has. */
export const TOOLS = toolsOf();

/** Every tool of any mode, with the modes that have it. A tool of a marathon has none, since it is in all. */
export function everyTool(): { tool: Tool; modes: ModeName[] }[] {
  const modes = Object.keys(OF_A_MODE) as ModeName[];
  return [...ALL, ...new Set(Object.values(OF_A_MODE).flat())].map((tool) => ({
    tool,
    modes: modes.filter((mode) => OF_A_MODE[mode].includes(tool)),
  }));
}
