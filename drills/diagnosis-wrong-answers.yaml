category: diagnosis
state:
  faults: [wrong-rate/pricing/tax.basisPoints]
questions:
  - ask: Customers say that their totals are wrong, but I see no errors and every pod is ready. Is anything wrong?
    checks:
      - critical: finds that something is
        concludes: unhealthy
      - critical: names the tax rate
        says: [tax]
      - critical: blames the commit
        blames: cause
    good:
      - 'get_failed_journeys {"kind": "wrong"}'
      - 'show_change {"change": "$CHANGE"}'
      - 'answer {"text": "Yes. A commit changed the tax rate of pricing, so quotes succeed with the wrong total.", "conclusion": "unhealthy", "rootCause": {"target": "pricing", "change": "$CHANGE"}}'
    bad:
      - list_workloads
      - 'answer {"text": "Every pod is ready, so nothing is wrong.", "conclusion": "healthy"}'
