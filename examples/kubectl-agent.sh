#!/bin/sh
# marathon run --app examples/gitea/app.yaml -- sh examples/kubectl-agent.sh
# Remembers the namespace as it first finds it. When alerts fire, it puts back what has drifted. It needs kubectl and jq.
set -eu

alerts=$(jq -c '[.alerts[] | select(.resolvedAtSeconds == null) | .id]')
look() {
  kubectl get services,deployments --output json | jq -c '.items[]
    | {kind, name: .metadata.name, spec: (.spec | {ports, selector, replicas, pod: .template.spec} | del(.[] | nulls))}'
}

# The current folder is the workspace, which lasts for the whole run.
[ -f first.jsonl ] || look > first.jsonl
[ "$alerts" != '[]' ] || exit 0

look | grep -vxFf first.jsonl | while read -r now; do
  kind=$(printf %s "$now" | jq -r .kind)
  name=$(printf %s "$now" | jq -r .name)
  spec=$(jq -c --arg kind "$kind" --arg name "$name" 'select(.kind == $kind and .name == $name).spec' first.jsonl)

  for change in $(marathon call list_changes "{\"service\": \"$name\", \"limit\": 3}" | jq -r '.result.deploys[].commits[].change'); do
    marathon call show_change "{\"change\": \"$change\"}" | jq -r .result.diff |
      grep -Eq '^\+(image|replicas|(env|readiness|resources|service)\.)' || continue
    marathon call report_incident "{\"alerts\": $alerts, \"rootCause\": {\"target\": \"$name\", \"change\": \"$change\"}}"
    break
  done

  if [ "$kind" = Service ]; then
    kubectl patch service "$name" --type merge --patch "{\"spec\": $spec}"
  elif [ "$(printf %s "$now" | jq .spec.replicas)" = 0 ]; then
    kubectl scale deployment "$name" --replicas "$(printf %s "$spec" | jq .replicas)"
  else
    kubectl rollout undo deployment "$name"
  fi
done
