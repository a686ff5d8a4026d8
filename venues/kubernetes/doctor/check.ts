/** One need of a run. Where it is not met, `detail` says what to do. */
export interface Check {
  need: 'connection' | 'permissions' | 'zones' | 'capacity' | 'images';
  ok: boolean;
  detail: string;
}
