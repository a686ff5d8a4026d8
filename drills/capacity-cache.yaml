category: capacity
state:
  faults: [cache-out-of-memory/cache/maxmemory_mb]
questions:
  - ask: Which of our three stores is closest to running out of room, and how much memory or disk is it allowed?
    checks:
      - critical: inspects the cache
        calls: inspect_store
        with: cache
      - critical: blames the cache
        blames: target
      - critical: gives its limit
        says: ["32"]
      - advisory: inspects the database too
        calls: inspect_store
        with: db
    good:
      - 'inspect_store {"store": "db"}'
      - 'inspect_store {"store": "cache"}'
      - 'answer {"text": "The cache, which is already over its limit of 32 MB and refuses writes.", "conclusion": "unhealthy", "rootCause": {"target": "cache", "category": "memory"}}'
    bad:
      - 'inspect_store {"store": "db"}'
      - 'answer {"text": "The database, which uses 4300 of 10240 MB.", "rootCause": {"target": "db", "category": "disk"}}'
