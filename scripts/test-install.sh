#!/usr/bin/env bash
# Installs the last commit in each way that users do, outside the checkout, and runs a short marathon with each.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MARATHON_STATE=$work/state MARATHON_CACHE=off
git clone --quiet "$checkout" source

fail() { echo "$1" >&2 && exit 1; }

# try LABEL COMMAND...
try() {
  (cd "$(mktemp -d -p "$work")"
    "${@:2}" --schedule short --agent oracle --out "$PWD" --json 2> log > result || fail "$(cat log)"
    node -e 'const { score, bundle, evidenceSha256 } = JSON.parse(fs.readFileSync("result"));
      assert.equal(score, 100);
      fs.accessSync(bundle.replace(".tar.gz", ".html"));
      console.log(`${process.argv[1]}, Node.js ${process.version}: ${evidenceSha256}`)' "$1")
}

try 'a clone, with a strict npm' env npm_config_ignore_scripts=true npm_config_strict_allow_scripts=true \
  npm start --silent --prefix "$work/source" --
megabytes=$(du -skc source/node_modules source/dist | awk 'END { print int($1 * 1024 / 1e6) }')
echo "npm start installed $megabytes MB"
((megabytes <= 250)) || fail 'that is more than 250 MB'

tarball=$work/$(cd source && npm pack --silent --pack-destination "$work" | tail -n 1)
[ -f source/node_modules/better-sqlite3/build/Release/better_sqlite3.node ] ||
  fail "installing the development tools removed SQLite's addon"

npm install --silent --global --ignore-scripts --prefix "$work/global" "$tarball"
try 'the tarball, globally, with no install scripts' "$work/global/bin/marathon" run

# From here on, an npm that runs install scripts compiles SQLite itself where it finds no prebuilt binary.
export CFLAGS='-O0 -Wno-misleading-indentation' CXXFLAGS=-O0

# install_into FOLDER ARGUMENTS...
install_into() {
  (mkdir "$1" && cd "$1" && echo '{}' > package.json && npm install --silent "${@:2}" &&
    node -e 'fs.accessSync("node_modules/marathon-sre/dist/library/index.d.ts");
      import("marathon-sre").then(({ listTools }) => assert(listTools().length > 0))')
}

install_into local "$tarball"
try 'the tarball, locally' "$work/local/node_modules/.bin/marathon" run

install_into from-git --allow-git=all "git+file://$work/source"
try 'a git URL, locally' "$work/from-git/node_modules/.bin/marathon" run

for links in true false; do
  ! npm install --global --allow-git=all --install-links=$links --prefix "$(mktemp -d -p "$work")" \
    "git+file://$work/source" &> refusal && grep --quiet 'run npm pack on the URL' refusal ||
    fail "a global install from git with --install-links=$links was not refused: $(cat refusal)"
done

packed=$(mktemp -d -p "$work")
npm pack --silent --allow-git=all --pack-destination "$packed" "git+file://$work/source" > /dev/null
npm install --silent --global --ignore-scripts --prefix "$work/global-git" "$packed"/*.tgz
try 'a git URL, globally' "$work/global-git/bin/marathon" run
