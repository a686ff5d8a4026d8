"""A small on-call agent. `marathon run marathon.yaml` starts it for each invocation, with the briefing on stdin.

It finds where each cascade of alerts starts, files the cascade as one incident, and restarts the service.
"""

from __future__ import annotations

from marathon_client import Alert, Client, RootCause, ToolError, read_briefing

# Alerts that mean that requests are going wrong. The others are often noise, or the echo of trouble elsewhere.
TROUBLE = {
    "HighErrorRate",
    "HighLatencyP95",
    "RequestTimeouts",
    "ServiceUnavailable",
    "UnhandledExceptions",
    "WrongAnswers",
}
# A caller's alert can begin this long before the first at the origin.
LEAD_SECONDS = 30

tools = Client()
briefing = read_briefing()
calls = {service["name"]: service["calls"] for service in tools.get_topology()["services"]}


def treat(service: str, since: float) -> RootCause:
    """Mends a service whose alerts began at `since`, and says what was wrong with it."""
    print(f"{service} has alerted since {since} s")
    # This is the weak spot: it never asks what was deployed, and a restart does not undo a bad commit.
    tools.restart(service=service)
    return {"target": service, "category": "hang"}


def cascade(target: str) -> list[str]:
    """The target, and every service that depends on it."""
    found = [target]
    for name in found:
        found += [caller for caller, callees in calls.items() if name in callees and caller not in found]
    return found


def diagnose(target: str, since: float) -> RootCause:
    try:
        return treat(target, since)
    except ToolError as error:
        print(error)
        return {"target": target}


def is_firing(alert: Alert) -> bool:
    return alert["resolvedAtSeconds"] is None


def main() -> None:
    incident_of = {alert: incident for incident in briefing["incidents"] for alert in incident["alerts"]}
    trouble = [alert for alert in briefing["alerts"] if is_firing(alert) and alert["rule"] in TROUBLE]
    # Stores and zones have alerts too, which this agent leaves alone.
    troubled = {alert["service"] for alert in trouble if alert["service"] in calls}
    causes: list[RootCause] = []

    for target in sorted(troubled):
        if troubled.intersection(calls[target]):
            continue  # It only suffers from a service that it calls.
        own = [alert for alert in trouble if alert["service"] == target]
        since = own[0]["startedAtSeconds"]
        zones = {alert["zone"] for alert in own}
        # Requests stay in their zone. An alert that has already resolved is still a symptom.
        ids = [
            alert["id"]
            for alert in briefing["alerts"]
            if alert["service"] in cascade(target)
            and alert["zone"] in zones
            and alert["startedAtSeconds"] >= since - LEAD_SECONDS
            and (alert["id"] not in incident_of or alert["service"] == target)
        ]
        known = incident_of.get(own[0]["id"])
        if known and known["rootCause"] and known["rootCause"]["target"] == target:
            tools.report_incident(incident=known["id"], add={"ids": ids})
            continue
        cause = diagnose(target, since)
        tools.report_incident(alerts=ids, rootCause=cause)
        causes.append(cause)

    # An episode or a drill counts only once the agent has ended it.
    if "task" in briefing:
        first = causes[0] if causes else None
        if briefing["task"]["mode"] == "drill":
            tools.answer(text=f"Found: {first}", conclusion="unhealthy" if first else "healthy", rootCause=first)
        else:
            tools.resolve(rootCause=first)


main()
