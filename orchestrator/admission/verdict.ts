/** Admission measures every fault with this seed's traffic. */
export const ADMISSION_SEED = 0;

/**
 * The result of admission for one fault, as `faults validate --json` prints it. `Findings` are the fields that one
 * venue's rules add. A fault has a `reason` exactly when it is rejected.
 */
export type Verdict<Findings = object> = { id: string; admitted: boolean; reason?: string | undefined } & Findings;

export interface RuleOptions<Findings> {
  onVerdict(this: void, verdict: Verdict<Findings>): void;
  onNote?: (note: string) => void;
  /** Stops the trials. A fault whose trial is cut short gets no verdict. */
  signal?: AbortSignal;
}

/** One venue's rules: they try the faults with these ids, and report each verdict as soon as it is known. */
export type Rules<Findings> = (ids: readonly string[], options: RuleOptions<Findings>) => Promise<void>;
