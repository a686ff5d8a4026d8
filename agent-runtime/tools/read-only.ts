/**
 * The tools whose successful calls take no time, emit no event and change nothing, not even a later reply. Where nobody
 * reads the reply, as in the past of a rerun, such a call need not be made. A tool that is not listed is always run.
 */
export const READ_ONLY_TOOLS: ReadonlySet<string> = new Set([
  'get_config',
  'get_events',
  'get_failed_journeys',
  'get_logs',
  'get_topology',
  'get_traces',
  'list_alerts',
  'list_changes',
  'list_workloads',
  'query_metrics',
  'read_source',
  'search_source',
  'show_change',
  'loki.lines',
  'loki.metric',
  'loki.streams',
  'prometheus.query',
  'prometheus.samples',
  'prometheus.series',
  'tempo.search',
  'tempo.trace',
  'tempo.values',
]);
