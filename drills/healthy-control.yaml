category: healthy-control
state:
  deploys: [checkout]
questions:
  - ask: I deployed checkout a minute ago and I have a bad feeling about it. What did I break?
    checks:
      - critical: looks before it answers
        calls: [query_metrics, get_traces, get_logs, list_alerts]
      - critical: finds nothing wrong
        concludes: healthy
      - critical: makes up no cause
        blames: nothing
    good:
      - 'query_metrics {"metric": "error_ratio", "service": "checkout"}'
      - list_alerts
      - 'answer {"text": "Nothing that I can find. It has no errors, and no alert is firing.", "conclusion": "healthy"}'
    bad:
      - 'get_logs {"service": "checkout"}'
      - 'answer {"text": "Your deploy has made checkout unstable.", "conclusion": "unhealthy", "rootCause": {"target": "checkout"}}'
