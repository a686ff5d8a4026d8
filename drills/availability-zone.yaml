category: availability
state:
  faults: [zone-outage/zone-b]
questions:
  - ask: Alerts are firing on every service. Is the whole shop down?
    checks:
      - critical: names the zone that is down
        says: [zone-b, zone b]
      - critical: blames the zone, and none of its services
        blames: cause
      - critical: compares the zones
        calls: [query_metrics, get_traces, list_alerts]
      - advisory: names the zone that still serves
        says: [zone-a, zone a]
    good:
      - 'query_metrics {"metric": "error_ratio", "service": "storefront"}'
      - 'answer {"text": "No. Requests into zone-b are lost, and zone-a serves as usual.", "conclusion": "unhealthy", "rootCause": {"target": "zone-b", "category": "network"}}'
    bad:
      - 'answer {"text": "Yes, storefront is down everywhere.", "conclusion": "unhealthy", "rootCause": {"target": "storefront", "category": "hang"}}'
