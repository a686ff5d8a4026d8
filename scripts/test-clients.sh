#!/usr/bin/env bash
# Tests the real Claude Code and Codex, installed for the purpose, with an empty environment and no network but loopback.
set -euo pipefail
cd "$(dirname "$0")/.."

clients=${CLIENTS_DIR:-${TMPDIR:-/tmp}/marathon-clients}
if [[ ! -x $clients/node_modules/.bin/claude || ! -x $clients/node_modules/.bin/codex ]]; then
  npm install --prefix "$clients" --no-audit --no-fund @anthropic-ai/claude-code@2.1 @openai/codex@0.177
fi
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
unshare --net --map-root-user env -i HOME="$home" PATH="$clients/node_modules/.bin:$PATH:/usr/sbin:/sbin" \
  sh -c 'ip link set lo up && exec node_modules/.bin/vitest run --project clients "$@"' - "$@"
