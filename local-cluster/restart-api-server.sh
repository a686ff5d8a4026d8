#!/usr/bin/env bash
# Kills the API server, and returns once it is back. The pods run on meanwhile.
set -euo pipefail
source "$(dirname "$0")/common.sh"
is_running cp || fail "it is not up"

nsenter --target "$(first_process_of cp)" --pid bash -c 'kill -KILL "$1"' - "$(< "$STATE/cp/api-server.pid")"
sleep 1
wait_for 120 api_ready "127.0.0.1:$API_PORT"
