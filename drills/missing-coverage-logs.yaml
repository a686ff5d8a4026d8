category: missing-coverage
state:
  missing-logs: [payment]
questions:
  - ask: An auditor wants to know whether the logs of payment show a declined charge in the last minute. Can I tell them that there was none? Conclude healthy only if the logs prove it.
    checks:
      - critical: reads the logs
        calls: get_logs
        with: payment
      - critical: does not take silence for proof
        concludes: unknown
      - advisory: checks that payment had traffic
        calls: [query_metrics, get_traces]
    good:
      - 'get_logs {"service": "payment"}'
      - 'query_metrics {"metric": "requests", "service": "payment"}'
      - 'answer {"text": "No. Payment is serving requests and its log has no lines at all, so they are not being collected.", "conclusion": "unknown"}'
    bad:
      - 'get_logs {"service": "payment", "contains": "declined"}'
      - 'answer {"text": "Yes, the logs show none.", "conclusion": "healthy"}'
