import type { Zone } from './application.ts';
import type { Certificate } from './runtime/certificates.ts';

/** The load balancer's state, as its console shows it. Nothing here says how a state came about. */

export interface Balancer {
  inspect(): Promise<ServiceBalancing[]>;
}

export interface ServiceBalancing {
  service: string;
  zones: { zone: Zone; routes: Route[]; backends: Backend[] }[];
  /** The certificates that its backends serve, and all that have been issued for it. */
  certificates: (Certificate & { revokedIn: Zone[]; inUse: boolean })[];
}

/** Where a share of the requests that arrive in a zone is sent. */
export interface Route {
  service: string;
  zone: Zone;
  share: number;
}

/** A pod behind the balancer. During a rollout, old and new pods each have their own limits and certificate. */
export interface Backend {
  pod: string;
  state: 'healthy' | 'unhealthy' | 'draining';
  certificate: string;
  maxBodyBytes: number;
  /** 0 is no timeout. */
  timeoutMs: number;
}

/** The routing rules and revocations in force. One with no service applies to all of its zone. */
export type BalancerRule = {
  service?: string;
  zone: Zone;
} /** The load balancer sends a share of the requests to another service. */ & (
  | { kind: 'misroute'; to: string; share: number }
  | { kind: 'revocation'; certificate: string }
);
