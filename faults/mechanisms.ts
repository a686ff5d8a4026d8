import { cacheOutOfMemory } from './chaos/cache-out-of-memory.ts';
import { clockSkew } from './chaos/clock-skew.ts';
import { cpuPressure } from './chaos/cpu-pressure.ts';
import { dnsFailure } from './chaos/dns-failure.ts';
import { droppedIndex } from './chaos/dropped-index.ts';
import { expiredCredential } from './chaos/expired-credential.ts';
import { fullDisk } from './chaos/full-disk.ts';
import { hoggingClient } from './chaos/hogging-client.ts';
import { killedPod } from './chaos/killed-pod.ts';
import { memoryPressure } from './chaos/memory-pressure.ts';
import { networkDelay } from './chaos/network-delay.ts';
import { packetLoss } from './chaos/packet-loss.ts';
import { pausedTopic } from './chaos/paused-topic.ts';
import { readOnlyDatabase } from './chaos/read-only-database.ts';
import { revokedGrant } from './chaos/revoked-grant.ts';
import { shortStatementTimeout } from './chaos/short-statement-timeout.ts';
import { smallMessageLimit } from './chaos/small-message-limit.ts';
import { stuckMigration } from './chaos/stuck-migration.ts';
import { unschedulablePods } from './chaos/unschedulable-pods.ts';
import { wedgedPod } from './chaos/wedged-pod.ts';
import { zoneLatency } from './chaos/zone-latency.ts';
import { zoneOutage } from './chaos/zone-outage.ts';
import { leakedConnection } from './code/leaked-connection.ts';
import { lostWrite } from './code/lost-write.ts';
import { missingAwait } from './code/missing-await.ts';
import { nPlusOne } from './code/n-plus-one.ts';
import { nullDereference } from './code/null-dereference.ts';
import { offByOne } from './code/off-by-one.ts';
import { quadraticWork } from './code/quadratic-work.ts';
import { renamedField } from './code/renamed-field.ts';
import { retryStorm } from './code/retry-storm.ts';
import { roundingError } from './code/rounding-error.ts';
import { selfDeadlock } from './code/self-deadlock.ts';
import { skippedNormalization } from './code/skipped-normalization.ts';
import { unboundedCache } from './code/unbounded-cache.ts';
import { unitMismatch } from './code/unit-mismatch.ts';
import { wrongCacheKey } from './code/wrong-cache-key.ts';
import { wrongOperand } from './code/wrong-operand.ts';
import type { CodeMechanism } from './code.ts';
import { badImageTag } from './config/bad-image-tag.ts';
import { costlyHashing } from './config/costly-hashing.ts';
import { flippedFlag } from './config/flipped-flag.ts';
import { lowCpuLimit } from './config/low-cpu-limit.ts';
import { lowMemoryLimit } from './config/low-memory-limit.ts';
import { mismatchedKey } from './config/mismatched-key.ts';
import { shortLifetime } from './config/short-lifetime.ts';
import { shortTimeout } from './config/short-timeout.ts';
import { smallPool } from './config/small-pool.ts';
import { tightLimit } from './config/tight-limit.ts';
import { wrongDependencyAddress } from './config/wrong-dependency-address.ts';
import { wrongPort } from './config/wrong-port.ts';
import { wrongProbePath } from './config/wrong-probe-path.ts';
import { wrongRate } from './config/wrong-rate.ts';
import { wrongStoreAddress } from './config/wrong-store-address.ts';
import type { Mechanism } from './fault.ts';

export const CODE_MECHANISMS: readonly CodeMechanism[] = [
  unboundedCache,
  nPlusOne,
  missingAwait,
  leakedConnection,
  retryStorm,
  renamedField,
  roundingError,
  offByOne,
  wrongCacheKey,
  unitMismatch,
  nullDereference,
  quadraticWork,
  lostWrite,
  selfDeadlock,
  skippedNormalization,
  wrongOperand,
];

const CONFIG_MECHANISMS = [
  badImageTag,
  wrongProbePath,
  wrongPort,
  lowMemoryLimit,
  lowCpuLimit,
  smallPool,
  shortTimeout,
  wrongDependencyAddress,
  wrongStoreAddress,
  flippedFlag,
  tightLimit,
  wrongRate,
  shortLifetime,
  mismatchedKey,
  costlyHashing,
];

const CHAOS_MECHANISMS = [
  wedgedPod,
  killedPod,
  cpuPressure,
  memoryPressure,
  dnsFailure,
  clockSkew,
  networkDelay,
  packetLoss,
  zoneOutage,
  zoneLatency,
  fullDisk,
  expiredCredential,
  revokedGrant,
  stuckMigration,
  hoggingClient,
  droppedIndex,
  shortStatementTimeout,
  readOnlyDatabase,
  cacheOutOfMemory,
  smallMessageLimit,
  pausedTopic,
  unschedulablePods,
];

export const MECHANISMS: readonly Mechanism[] = [...CODE_MECHANISMS, ...CONFIG_MECHANISMS, ...CHAOS_MECHANISMS];
