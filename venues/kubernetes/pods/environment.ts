import { readFileSync } from 'node:fs';
import { must } from '../../../common/errors.ts';
import { WallClock } from '../../../common/wall-clock.ts';
import { type Application, seriesOf } from '../../application.ts';
import type { RuntimeDeps } from '../../runtime/deps.ts';
import { MetricStore } from '../../telemetry/metrics.ts';
import { RELEASE_FOLDER } from './protocol.ts';

/** The environment of the harness's pods. */

export type Variable = 'POD_NAME' | 'POD_IP' | 'REVISION' | 'TOKEN' | 'CLIENT_PASSWORD' | 'ADMIN_PASSWORD';

export function variable(name: Variable): string {
  return must(process.env[name], `environment variable ${name}`);
}

export function readRelease<Release>(): Release {
  return JSON.parse(readFileSync(`${RELEASE_FOLDER}/release.json`, 'utf8')) as Release;
}

let domain: string | undefined;

/** The full name of a Service in this pod's namespace. The final dot keeps the resolver from trying anywhere else. */
export function hostOf(service: string): string {
  domain ??= must(/^search\s+(\S+?)\.?(\s|$)/m.exec(readFileSync('/etc/resolv.conf', 'utf8'))?.[1], 'search domain');
  return `${service}.${domain}.`;
}

/** The pod's clock. A task that fails on it ends the process. */
export function podClock(): WallClock {
  return new WallClock((error) => {
    console.error(error);
    process.exit(1);
  });
}

export function runtimeDepsOf(application: Application): RuntimeDeps & { clock: WallClock } {
  return { application, clock: podClock(), metrics: new MetricStore(seriesOf(application)) };
}

/** A connection's error, with the host as the application names it. */
export function connectionError(error: Error, host: string, port: number): string {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall === 'getaddrinfo') return `getaddrinfo ${code} ${host}`;
  return syscall === 'connect' ? `connect ${code} ${host}:${port}` : error.message;
}
