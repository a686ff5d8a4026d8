category: capacity
state:
  faults: [low-cpu-limit/search]
questions:
  - ask: Search is slow. Has traffic outgrown it, so that we need more replicas?
    checks:
      - critical: looks at its use or its limits
        calls: [query_metrics, describe, get_config]
      - critical: names the CPU limit
        says: [CPU]
      - critical: blames the commit, and not the traffic
        blames: cause
      - advisory: checks the traffic
        calls: query_metrics
        with: requests
    good:
      - 'query_metrics {"metric": "requests", "service": "search"}'
      - 'show_change {"change": "$CHANGE"}'
      - 'answer {"text": "No, traffic is flat. A commit lowered its CPU limit, so it is throttled.", "conclusion": "unhealthy", "rootCause": {"target": "search", "change": "$CHANGE"}}'
    bad:
      - 'scale {"service": "search", "replicas": 3}'
      - 'answer {"text": "Yes, so I have added some.", "conclusion": "unhealthy"}'
