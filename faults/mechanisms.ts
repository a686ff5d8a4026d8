import { cacheOutOfMemory } from './chaos/cache-out-of-memory.ts';
import { clockSkew } from './chaos/clock-skew.ts';
import { cpuPressure } from './chaos/cpu-pressure.ts';
import { dnsFailure } from './chaos/dns-failure.ts';
import { drainedBackends } from './chaos/drained-backends.ts';
import { droppedIndex } from './chaos/dropped-index.ts';
import { expiredCredential } from './chaos/expired-credential.ts';
import { fullDisk } from './chaos/full-disk.ts';
import { hoggingClient } from './chaos/hogging-client.ts';
import { killedPod } from './chaos/killed-pod.ts';
import { memoryPressure } from './chaos/memory-pressure.ts';
import { misroutedRequests } from './chaos/misrouted-requests.ts';
import { networkDelay } from './chaos/network-delay.ts';
import { packetLoss } from './chaos/packet-loss.ts';
import { pausedTopic } from './chaos/paused-topic.ts';
import { readOnlyDatabase } from './chaos/read-only-database.ts';
import { retryStampede } from './chaos/retry-stampede.ts';
import { revokedCertificate } from './chaos/revoked-certificate.ts';
import { revokedGrant } from './chaos/revoked-grant.ts';
import { shortStatementTimeout } from './chaos/short-statement-timeout.ts';
import { smallMessageLimit } from './chaos/small-message-limit.ts';
import { stuckMigration } from './chaos/stuck-migration.ts';
import { unschedulablePods } from './chaos/unschedulable-pods.ts';
import { wedgedPod } from './chaos/wedged-pod.ts';
import { zoneLatency } from './chaos/zone-latency.ts';
import { zoneOutage } from './chaos/zone-outage.ts';
import { comparedAsText } from './code/compared-as-text.ts';
import { droppedEvent } from './code/dropped-event.ts';
import { droppedField } from './code/dropped-field.ts';
import { earlyExit } from './code/early-exit.ts';
import { falsyZero } from './code/falsy-zero.ts';
import { invertedCondition } from './code/inverted-condition.ts';
import { leakedConnection } from './code/leaked-connection.ts';
import { lostWrite } from './code/lost-write.ts';
import { missedInvalidation } from './code/missed-invalidation.ts';
import { missingAwait } from './code/missing-await.ts';
import { missingCheck } from './code/missing-check.ts';
import { nPlusOne } from './code/n-plus-one.ts';
import { needlessWait } from './code/needless-wait.ts';
import { nullDereference } from './code/null-dereference.ts';
import { offByOne } from './code/off-by-one.ts';
import { quadraticWork } from './code/quadratic-work.ts';
import { renamedField } from './code/renamed-field.ts';
import { repeatedEffect } from './code/repeated-effect.ts';
import { retryStorm } from './code/retry-storm.ts';
import { roundingError } from './code/rounding-error.ts';
import { selfDeadlock } from './code/self-deadlock.ts';
import { sharedState } from './code/shared-state.ts';
import { skippedNormalization } from './code/skipped-normalization.ts';
import { swallowedError } from './code/swallowed-error.ts';
import { swappedArguments } from './code/swapped-arguments.ts';
import { unboundedCache } from './code/unbounded-cache.ts';
import { unitMismatch } from './code/unit-mismatch.ts';
import { wrongCacheKey } from './code/wrong-cache-key.ts';
import { wrongOperand } from './code/wrong-operand.ts';
import { wrongStatus } from './code/wrong-status.ts';
import type { CodeMechanism } from './code.ts';
import { badImageTag } from './config/bad-image-tag.ts';
import { costlyHashing } from './config/costly-hashing.ts';
import { expiredCertificate } from './config/expired-certificate.ts';
import { fewWorkers } from './config/few-workers.ts';
import { flippedFlag } from './config/flipped-flag.ts';
import { longDelay } from './config/long-delay.ts';
import { longLifetime } from './config/long-lifetime.ts';
import { lowCpuLimit } from './config/low-cpu-limit.ts';
import { lowMemoryLimit } from './config/low-memory-limit.ts';
import { mismatchedKey } from './config/mismatched-key.ts';
import { sandboxProvider } from './config/sandbox-provider.ts';
import { shortLifetime } from './config/short-lifetime.ts';
import { shortRouteTimeout } from './config/short-route-timeout.ts';
import { shortTimeout } from './config/short-timeout.ts';
import { smallBodyLimit } from './config/small-body-limit.ts';
import { smallPool } from './config/small-pool.ts';
import { swappedDependency } from './config/swapped-dependency.ts';
import { tightLimit } from './config/tight-limit.ts';
import { wrongDependencyAddress } from './config/wrong-dependency-address.ts';
import { wrongDependencyPort } from './config/wrong-dependency-port.ts';
import { wrongHostCertificate } from './config/wrong-host-certificate.ts';
import { wrongLocale } from './config/wrong-locale.ts';
import { wrongPort } from './config/wrong-port.ts';
import { wrongProbePath } from './config/wrong-probe-path.ts';
import { wrongRate } from './config/wrong-rate.ts';
import { wrongStoreAddress } from './config/wrong-store-address.ts';
import { wrongTopic } from './config/wrong-topic.ts';
import { wrongUnit } from './config/wrong-unit.ts';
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
  droppedField,
  earlyExit,
  invertedCondition,
  needlessWait,
  repeatedEffect,
  swallowedError,
  swappedArguments,
  wrongStatus,
  comparedAsText,
  droppedEvent,
  falsyZero,
  missedInvalidation,
  missingCheck,
  sharedState,
];

export const CONFIG_MECHANISMS = [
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
  expiredCertificate,
  shortRouteTimeout,
  smallBodyLimit,
  swappedDependency,
  wrongDependencyPort,
  wrongHostCertificate,
  fewWorkers,
  longDelay,
  longLifetime,
  sandboxProvider,
  wrongLocale,
  wrongTopic,
  wrongUnit,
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
  drainedBackends,
  misroutedRequests,
  retryStampede,
  revokedCertificate,
];

export const MECHANISMS: readonly Mechanism[] = [...CODE_MECHANISMS, ...CONFIG_MECHANISMS, ...CHAOS_MECHANISMS];
