/** The date in milliseconds. It is for what lies outside a run's evidence; a run itself asks its `Clock`. */
export function dateMs(): number {
  return Date.now();
}
