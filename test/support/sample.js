/** Set where time is short, as in CI: long tests are skipped, and long tables thinned. */
export const SAMPLE = Boolean(process.env.SAMPLE);

/** Every case, or in a sample the last of each `stride`. */
export const thinned = (cases, stride) => cases.filter((_, index) => !SAMPLE || (index + 1) % stride === 0);
