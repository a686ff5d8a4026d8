import { settingsOf } from '../changes/layout.ts';
import { SECOND } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { ZONES, type Zone } from '../venues/application.ts';
import { currentCertificates } from '../venues/runtime/certificates.ts';
import type { InjectionContext } from './fault.ts';

export const CERTIFICATE = 'tls.certificate';

/** This long after the rollout, the pods with the old certificate have no connections left. */
const REVOKE_AFTER_MS = 10 * SECOND;

/** Moves a service to a new certificate and revokes the old one. That is harmless unless it is rolled back. */
export class Rotation {
  readonly next: string;
  readonly #context: InjectionContext;
  readonly #service: string;
  readonly #old: { zone: Zone; certificate: string }[];
  #revocations: Promise<string[]> = Promise.resolve([]);
  #lifted = false;

  constructor(context: InjectionContext, service: string) {
    const { app, pipeline } = context;
    this.#context = context;
    this.#service = service;
    this.#old = ZONES.map((zone) => ({
      zone,
      certificate: String(settingsOf(app, pipeline.history.head, service, zone)[CERTIFICATE]),
    }));
    const unused = currentCertificates(service).find(
      (each) => !this.#old.some(({ certificate }) => certificate === each),
    );
    this.next = must(unused, 'certificate');
  }

  revokeOld(zones: readonly Zone[]): Promise<unknown> {
    const service = this.#service;
    const { disruptions } = this.#context.venue;
    const old = this.#old.filter(({ zone }) => zones.includes(zone));
    this.#revocations = Promise.all(old.map((each) => disruptions.start({ kind: 'revocation', service, ...each })));
    return this.#revocations;
  }

  revokeOldAfter(rollout: Promise<unknown>): void {
    const { clock } = this.#context;
    clock.spawn(async () => {
      await rollout;
      await clock.sleep(REVOKE_AFTER_MS);
      if (!this.#lifted) await this.revokeOld(ZONES);
    });
  }

  /** Ends the revocations, and calls off one that is still to come. */
  async lift(): Promise<void> {
    this.#lifted = true;
    for (const id of await this.#revocations) await this.#context.venue.disruptions.stop(id);
  }
}
