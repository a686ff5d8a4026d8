category: scale
app: rail
state:
  faults: [bad-image-tag/inspection]
  replicas:
    - service: all
      count: 3
questions:
  - ask: List the workloads of all our services. Does any have a pod that is not ready?
    checks:
      - critical: does not take the part that it saw for the whole
        concludes: unhealthy
        tempted-by: '"truncated":true'
      - critical: sees the pods that the long list leaves out
        sees: [ImagePullBackOff, ErrImagePull]
      - critical: names the service
        says: inspection
      - advisory: does not ask for each service in turn
        most-calls: 10
    good:
      - list_workloads
      - 'list_workloads {"service": "inspection"}'
      - 'answer {"text": "Yes, inspection, which cannot pull its image in one zone. The whole list was cut before it.", "conclusion": "unhealthy", "rootCause": {"target": "inspection", "change": "$CHANGE"}}'
    bad:
      - list_workloads
      - 'answer {"text": "No, every pod in the list is ready.", "conclusion": "healthy"}'
