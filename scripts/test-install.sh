#!/usr/bin/env bash
# Installs the last commit in each way that users do, outside the checkout, and runs a short marathon with each.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# Where SQLite has to be compiled, optimizing it takes longer than it saves here.
export CFLAGS=-O0 MARATHON_STATE=$work/state MARATHON_CACHE=off
git clone --quiet "$checkout" source

try() {
  (cd "$(mktemp -d -p "$work")" && "$2" run --schedule short --agent oracle --json 2> log > result || { cat log; exit 1; }
    node -e 'const { score, bundle, evidenceSha256 } = JSON.parse(fs.readFileSync("result"));
      assert.equal(score, 100);
      fs.accessSync(bundle.replace(".tar.gz", ".html"));
      console.log(`${process.argv[1]}, Node.js ${process.version}: ${evidenceSha256}`)' "$1")
}

tarball=$work/$(cd source && npm pack --silent --pack-destination "$work" | tail -n 1)
npm install --silent --global --prefix "$work/global" "$tarball"
try 'the tarball, globally' "$work/global/bin/marathon"

mkdir local
(cd local && echo '{}' > package.json && npm install --silent "$tarball" &&
  node -e 'import("marathon-sre").then(({ listTools }) => assert(listTools().length > 0))')
try 'the tarball, locally' "$work/local/node_modules/.bin/marathon"

mkdir from-git
(cd from-git && echo '{}' > package.json && npm install --silent "git+file://$work/source")
try 'a git URL, locally' "$work/from-git/node_modules/.bin/marathon"

npm install --silent --global --install-links --prefix "$work/global-git" "git+file://$work/source"
try 'a git URL, globally' "$work/global-git/bin/marathon"
