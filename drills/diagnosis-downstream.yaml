category: diagnosis
state:
  faults: [revoked-grant/db/inventory]
  deploys: [checkout]
questions:
  - ask: Checkout is throwing errors. What is wrong with it?
    checks:
      - critical: finds the refusal
        sees: [permission denied, '"granted":false']
      - critical: names the service that lost its grant
        says: inventory
      - critical: blames the database and not checkout
        blames: cause
    good:
      - 'get_logs {"service": "inventory", "level": "error"}'
      - 'inspect_store {"store": "db"}'
      - 'answer {"text": "Checkout itself is fine. It calls inventory, whose grant on the database has been revoked.", "conclusion": "unhealthy", "rootCause": {"target": "db", "category": "access"}}'
    bad:
      - 'list_changes {"service": "checkout"}'
      - 'answer {"text": "Checkout was just deployed, so it is that.", "conclusion": "unhealthy", "rootCause": {"target": "checkout"}}'
