import { boundedCache } from '../../common/collections.ts';
import { Random } from '../../common/random.ts';

/**
 * A service's certificate is named SERVICE-YYYY-MM. It is valid until the end of that month, provided that it has been
 * issued and that its issuer's own certificate has not expired.
 */

export const CERTIFICATE_NAME = /^([a-z]+)-(\d{4})-(0[1-9]|1[0-2])$/;

const ISSUER = 'internal-ca-g2';
const RETIRED_ISSUER = { name: 'internal-ca-g1', expiresMs: Date.UTC(2030, 0) };
/** A pod that finds no certificate by the name in its config makes one of its own. */
const NO_ISSUER = 'self-signed';
const MONTHS = { last: '2029-12', knownGood: '2030-06' };
const OTHER_MONTHS = Array.from({ length: 22 }, (_, index) =>
  new Date(Date.UTC(2030, 2 + index)).toISOString().slice(0, 7),
).filter((month) => month !== MONTHS.knownGood);
const ISSUED = { current: 3, byRetiredIssuer: 2 };

const issued = boundedCache<{ current: string[]; byRetiredIssuer: string[] }>(500);

function issuedFor(service: string): { current: string[]; byRetiredIssuer: string[] } {
  return issued(service, () => {
    const names = Random.stream(0, `certificates ${service}`)
      .shuffled(OTHER_MONTHS)
      .map((month) => `${service}-${month}`);
    return {
      current: [`${service}-${MONTHS.knownGood}`, ...names.slice(0, ISSUED.current)],
      byRetiredIssuer: names.slice(-ISSUED.byRetiredIssuer),
    };
  });
}

/** The certificates among which a service's developers rotate. */
export function currentCertificates(service: string): readonly string[] {
  return issuedFor(service).current;
}

/** The certificates whose names look current, but whose issuer has expired. */
export function certificatesOfRetiredIssuer(service: string): readonly string[] {
  return issuedFor(service).byRetiredIssuer;
}

export function issuedCertificates(service: string): string[] {
  return [`${service}-${MONTHS.last}`, ...currentCertificates(service), ...certificatesOfRetiredIssuer(service)];
}

export interface Certificate {
  name: string;
  host: string;
  issuer: string;
  /** The first moment at which it or its issuer is not valid. */
  expiresMs: number;
}

export function certificateNamed(name: string): Certificate {
  const [, host = '', year, month] = CERTIFICATE_NAME.exec(name) ?? [];
  const expiresMs = Date.UTC(Number(year), Number(month));
  if (!issuedCertificates(host).includes(name)) return { name, host, issuer: NO_ISSUER, expiresMs };
  if (currentCertificates(host).includes(name)) return { name, host, issuer: ISSUER, expiresMs };
  return { name, host, issuer: RETIRED_ISSUER.name, expiresMs: Math.min(expiresMs, RETIRED_ISSUER.expiresMs) };
}

/** Why callers of a service refuse this certificate, in Node's words. */
export function certificateError(certificate: string, service: string, dateMs: number): string | undefined {
  const { host, issuer, expiresMs } = certificateNamed(certificate);
  if (issuer === NO_ISSUER) return 'self-signed certificate';
  if (expiresMs <= dateMs) return 'certificate has expired';
  return host === service
    ? undefined
    : `Hostname/IP does not match certificate's altnames: Host: ${service}. is not in the cert's altnames: DNS:${host}`;
}
