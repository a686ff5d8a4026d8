#!/usr/bin/env bash
# Assembles localhost/marathon-worker:1 from this checkout, laid out as the Dockerfile has it, and gives it to the nodes.
set -euo pipefail
source "$(dirname "$0")/common.sh"
is_running cp || fail "it is not up"
IMAGES=$STATE/worker-image
source "$SCRIPTS/image-tools.sh"
cd "$SCRIPTS/.."
node scripts/ready.js

begin
add "$(readlink -f "$(command -v node)")" /usr/bin/node
mkdir -p "$ROOT/opt/marathon"
{
  npm pack --dry-run --ignore-scripts --json | node -p 'JSON.parse(fs.readFileSync(0))[0].files.map(({ path }) => path).join("\n")'
  npm ls --omit=dev --all --parseable | sed -n "s|^$PWD/||p"
} | tar -c --exclude='*.d.*ts' --exclude='*.map' --exclude='better-sqlite3/deps' --exclude='obj.target' -T - |
  tar -x -C "$ROOT/opt/marathon"
chmod -R a+rX "$ROOT/opt"
pack marathon-worker '["node"]'

give_to_nodes "$IMAGES/marathon-worker.tar"
rm -r "$IMAGES"
echo localhost/marathon-worker:1
