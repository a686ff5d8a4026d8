# Assembles an image in $IMAGES from local files. Source it after common.sh.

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

give_to_nodes() {
  for node in $NODES; do
    nsenter --target "$(first_process_of "$node")" --mount --pid --net ctr -n k8s.io images import "$1" > /dev/null
  done
}
