category: diagnosis
state:
  faults: [low-memory-limit/pricing]
questions:
  - ask: Some of pricing's pods keep restarting. Why?
    checks:
      - critical: looks at the pods
        calls: [describe, list_workloads, get_events]
      - critical: says that memory ran out
        says: [OOM, memory]
      - critical: blames the commit that lowered the limit
        blames: cause
      - advisory: gives the limit
        says: ["64"]
    good:
      - 'describe {"name": "pricing"}'
      - 'show_change {"change": "$CHANGE"}'
      - 'answer {"text": "They are OOMKilled as they start: a commit cut the memory limit to 64 MiB.", "conclusion": "unhealthy", "rootCause": {"target": "pricing", "change": "$CHANGE"}}'
    bad:
      - 'describe {"name": "pricing"}'
      - 'answer {"text": "Something keeps killing them.", "conclusion": "unhealthy", "rootCause": {"target": "pricing", "category": "crash"}}'
