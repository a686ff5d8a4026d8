"""A typed client for the tools of marathon {{version}}. It needs Python 3.9 or later, and no package.

`marathon init` generated this file. To renew it, delete it and run that command again.
"""

from __future__ import annotations

import json
import os
import sys
import urllib.error
import urllib.request
from typing import Any, Literal, TypedDict


class ToolError(Exception):
    """A tool said no. `kind` is "invalid", "refused" or "forbidden"."""

    def __init__(self, tool: str, kind: str, message: str) -> None:
        super().__init__(f"{tool}: {message}")
        self.kind = kind


class InvocationOver(Exception):
    """The invocation has ended, so no call can be made."""


def read_briefing() -> Briefing:
    """The briefing that marathon writes to a program's stdin."""
    return json.load(sys.stdin.buffer)


# {{types}}


class Client:
    """Has a method for each tool, which returns the tool's result or raises a ToolError."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._url = url or os.environ.get("MARATHON_URL")
        self._token = token or os.environ.get("MARATHON_TOKEN")
        if not self._url or not self._token:
            raise RuntimeError("MARATHON_URL and MARATHON_TOKEN are not set; start the agent with marathon run")
        # The gateway is never behind a proxy.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        # What was left of the invocation's budget at the last reply.
        self.seconds_left: float | None = None
        # Whether the last result was cut to fit.
        self.truncated = False

    def call(self, tool: str, /, **arguments: Any) -> Any:
        """Calls a tool by its name. An argument that is None is left out."""
        request = urllib.request.Request(
            f"{self._url}/tools/{tool}",
            data=json.dumps({name: value for name, value in arguments.items() if value is not None}).encode(),
            headers={"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
        )
        try:
            with self._opener.open(request) as response:
                reply = json.load(response)
        except urllib.error.HTTPError as error:
            reply = json.load(error)
            if error.code in (401, 410):
                raise InvocationOver(reply["error"]["message"]) from None
        self.seconds_left = reply.get("secondsLeft", self.seconds_left)
        self.truncated = reply.get("truncated", False)
        if not reply["ok"]:
            raise ToolError(tool, reply["error"]["kind"], reply["error"]["message"])
        return reply["result"]

    # {{methods}}
