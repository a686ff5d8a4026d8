import type { V1Container, V1Service } from '@kubernetes/client-node';
import type { Controller } from '../inventory.ts';
import type { WorkloadSpec } from '../spec.ts';

/** A Deployment or a StatefulSet, as each of the guesses takes it. */
export interface Found {
  kind: WorkloadSpec['kind'];
  object: string;
  controller: Controller;
  /** The container that is no sidecar. */
  main: V1Container | undefined;
  services: V1Service[];
}

/** A guess that the user should check before the others. Its reason never repeats a value, which may be a secret. */
export interface WeakGuess<Workload = Found> {
  /** The field of app.yaml that it is about. */
  field: 'entry' | 'calls' | 'excluded' | 'journeys';
  workloads: Workload[];
  reason: string;
}
