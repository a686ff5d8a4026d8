#!/usr/bin/env bash
# Builds the images localhost/{pause,coredns,node,redis,postgres}:1 from local programs, so that no registry is needed.
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$SCRIPTS/image-tools.sh"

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
# As in Alpine's image, no user has the id that the pod runs under.
sed -i 's/^app:x:999:999/postgres:x:70:70/' "$ROOT/etc/passwd"
pack postgres '["postgres"]'

touch "$IMAGES/complete"
