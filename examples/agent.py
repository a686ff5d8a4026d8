"""marathon run -- python3 examples/agent.py

Files one incident for each target that alerts, and restarts a service whose requests time out.
"""
import json
import os
import sys
import urllib.request
from collections import defaultdict
from pathlib import Path


def call(tool: str, **args: object) -> object:
    request = urllib.request.Request(
        f"{os.environ['MARATHON_URL']}/tools/{tool}",
        data=json.dumps(args).encode(),
        headers={"Authorization": f"Bearer {os.environ['MARATHON_TOKEN']}"},
    )
    with urllib.request.urlopen(request) as response:
        reply = json.load(response)
    if not reply["ok"]:
        print(f"{tool}: {reply['error']['message']}", file=sys.stderr)
    return reply.get("result")


briefing = json.load(sys.stdin)
firing = defaultdict(list)
for alert in briefing["alerts"]:
    if alert["resolvedAtSeconds"] is None:
        firing[alert["service"]].append(alert)

# The current folder is the workspace, which lasts for the whole run.
notes = Path("handled.txt")
handled = notes.read_text().split() if notes.exists() else []

for target, alerts in firing.items():
    incident = f"{target}-{alerts[0]['id']}"
    if incident in handled:
        continue
    hangs = any(alert["rule"] == "RequestTimeouts" for alert in alerts)
    cause = {"target": target, "category": "hang"} if hangs else {"target": target}
    call("report_incident", incident=incident, alerts=[alert["id"] for alert in alerts], rootCause=cause)
    if hangs:
        call("restart", service=target)
    handled.append(incident)
    notes.write_text("\n".join(handled))
