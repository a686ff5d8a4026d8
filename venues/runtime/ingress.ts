import type { Clock, Timer } from '../../common/clock.ts';
import { certificateError } from './certificates.ts';
import type { Conditions } from './conditions.ts';
import type { ContainerDeps } from './container-deps.ts';
import type { Hop, Receiver } from './hop.ts';
import type { PlatformSettings } from './settings.ts';

/** What stands between a service's callers and one of its containers: the load balancer's rules, and TLS. */
export class Ingress {
  readonly #world: ContainerDeps;
  readonly #service: string;
  readonly #platform: PlatformSettings;
  readonly #pod: Readonly<Conditions>;
  readonly #certificateError: string | undefined;

  constructor(
    world: ContainerDeps,
    service: string,
    platform: PlatformSettings,
    pod: Readonly<Conditions>,
    dateMs: number,
  ) {
    this.#world = world;
    this.#service = service;
    this.#platform = platform;
    this.#pod = pod;
    this.#certificateError = certificateError(platform.certificate, service, dateMs);
  }

  /** The error response for a request that is rejected before the container, if this one is. */
  refusalOf(hop: Hop, body: string): Parameters<Receiver['receive']> | undefined {
    const { certificate, balancer } = this.#platform;
    if (this.#pod.drained) return [503, 'no healthy upstream: every backend is draining'];
    if (this.#certificateError) return [503, this.#certificateError];
    if (this.#world.mesh.isRevoked(hop, this.#service, certificate))
      return [503, `certificate revoked: ${certificate}`];
    return body.length > balancer.maxBodyBytes ? [413, 'request entity too large'] : undefined;
  }

  /** Passes a container's answer on, unless the load balancer has given up by then. */
  timed(caller: Receiver): Receiver {
    const { timeoutMs } = this.#platform.balancer;
    return timeoutMs === 0 ? caller : new Deadline(this.#world.clock, timeoutMs, caller);
  }
}

class Deadline implements Receiver {
  readonly #caller: Receiver;
  #timer: Timer | undefined;

  constructor(clock: Clock, timeoutMs: number, caller: Receiver) {
    this.#caller = caller;
    this.#timer = clock.after(timeoutMs, giveUp, this);
  }

  receive(status: number, body: string): void {
    if (!this.#timer) return;
    this.#timer.cancel();
    this.#timer = undefined;
    this.#caller.receive(status, body);
  }
}

function giveUp(deadline: Deadline): void {
  deadline.receive(504, 'upstream request timeout');
}
