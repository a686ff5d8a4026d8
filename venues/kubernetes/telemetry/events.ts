import type { CoreV1Event } from '@kubernetes/client-node';
import type { Clock } from '../../../common/clock.ts';
import { Ring } from '../../../common/collections.ts';
import { type Application, ZONES } from '../../application.ts';
import { type ClusterEvent, EVENTS_KEPT } from '../../telemetry/records.ts';
import type { Mirror } from '../api/mirror.ts';
import { workloadName } from '../pods/protocol.ts';

/** The cluster's events about the services, from now on. One that happens again is recorded again. */
export function followEvents(mirror: Mirror<CoreV1Event>, application: Application, clock: Clock): Ring<ClusterEvent> {
  const events = new Ring<ClusterEvent>(EVENTS_KEPT);
  mirror.changes$.subscribe((event) => {
    const { involvedObject, type, reason = '', message = '' } = event;
    const { kind = '', name = '' } = involvedObject;
    const service = application.services.find((each) =>
      ZONES.some((zone) => name.startsWith(workloadName(each.name, zone))),
    );
    if (!service || !mirror.has(event)) return;
    const object = `${kind.toLowerCase()}/${name}`;
    events.push({
      atMs: clock.now(),
      type: type === 'Warning' ? type : 'Normal',
      reason,
      service: service.name,
      object,
      message,
    });
  });
  return events;
}
