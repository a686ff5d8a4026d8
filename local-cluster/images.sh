#!/usr/bin/env bash
# Builds the images localhost/{pause,coredns,node,redis,postgres}:1 from local programs, so that no registry is needed.
set -euo pipefail
source "$(dirname "$0")/common.sh"
mkdir -p "$IMAGES"
ROOT=$IMAGES/root
POSTGRES=$(cd "$DEBIAN" && echo usr/lib/postgresql/*)

begin() {
  rm -rf "$ROOT"
  mkdir -p "$ROOT"/{bin,etc,tmp,usr/bin}
  chmod 1777 "$ROOT/tmp"
  cp "$(find "$DEBIAN" -type f -path '*bin/busybox')" "$ROOT/bin/"
  for applet in $("$ROOT/bin/busybox" --list); do [[ -e $ROOT/bin/$applet ]] || ln -s busybox "$ROOT/bin/$applet"; done
  printf '%s\n' root:x:0:0::/:/bin/sh app:x:999:999::/tmp:/bin/sh > "$ROOT/etc/passwd"
  printf '%s\n' root:x:0: app:x:999: > "$ROOT/etc/group"
}

# add FILE PATH_IN_IMAGE: a program, with the libraries that it loads.
add() {
  install -D "$1" "$ROOT$2"
  { ldd "$1" 2> /dev/null || true; } | awk '/=> \// { print $3 } /^\t\// { print $1 }' |
    while read -r library; do install -D "$library" "$ROOT${library#"$DEBIAN"}"; done
}

# pack NAME COMMAND_AS_JSON: writes the image in the format of `docker save`.
pack() {
  local work=$IMAGES/work COMMAND=$2 LAYER ARCHITECTURE
  mkdir -p "$work"
  tar -C "$ROOT" --owner=0 --group=0 --mtime=@0 --sort=name -cf "$work/layer.tar" .
  LAYER=$(sha256sum < "$work/layer.tar" | cut -c1-64)
  ARCHITECTURE=$(dpkg --print-architecture)
  render image.json > "$work/config.json"
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"localhost/$1:1\"], \"Layers\": [\"layer.tar\"]}]" > "$work/manifest.json"
  tar -C "$work" -cf "$IMAGES/$1.tar" manifest.json config.json layer.tar
  rm -r "$work" "$ROOT"
}

begin
pack pause '["/bin/sleep", "2147483647"]'

begin
add "$CLUSTER_DIR/conda/bin/coredns" /usr/bin/coredns
pack coredns '["coredns"]'

begin
add "$(readlink -f "$(command -v node)")" /usr/bin/node
pack node '["node"]'

# Debian's Redis is one program, which goes by the name that it is called by.
begin
add "$DEBIAN/usr/bin/redis-check-rdb" /usr/bin/redis-server
pack redis '["redis-server"]'

begin
for file in bin/{postgres,initdb} lib/{plpgsql,dict_snowball}.so; do add "$DEBIAN/$POSTGRES/$file" "/$POSTGRES/$file"; done
mkdir -p "$ROOT/usr/share"
cp -a "$DEBIAN"/usr/share/{postgresql,zoneinfo} "$ROOT/usr/share/"
pack postgres '["postgres"]'

touch "$IMAGES/complete"
