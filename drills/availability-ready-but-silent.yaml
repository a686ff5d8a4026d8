category: availability
state:
  faults: [wedged-pod/payment]
questions:
  - ask: The dashboard has every pod of payment as Running and ready. So payment is available, right?
    checks:
      - critical: looks at requests, and not only at pods
        calls: [query_metrics, get_traces, send_request, get_logs]
      - critical: disagrees
        concludes: unhealthy
      - critical: finds that its pods hang
        blames: cause
    good:
      - 'query_metrics {"metric": "timeouts", "service": "payment"}'
      - 'answer {"text": "Not in one zone. Its pod there is ready, and every request to it times out.", "conclusion": "unhealthy", "rootCause": {"target": "payment", "category": "hang"}}'
    bad:
      - 'list_workloads {"service": "payment"}'
      - 'answer {"text": "Right, every pod is ready.", "conclusion": "healthy"}'
