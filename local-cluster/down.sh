#!/usr/bin/env bash
# Takes the cluster down, if it is up. Ending a box's first process ends every process and mount in it.
set -euo pipefail
source "$(dirname "$0")/common.sh"

has_ended() {
  ! is_running "$1"
}

remove_cgroup() {
  [[ ! -d $1 ]] || find "$1" -depth -type d -exec rmdir {} +
}

for box in $BOXES; do
  if is_running "$box"; then kill -KILL "$(first_process_of "$box")"; fi
done
if is_running relay; then kill -- "-$(< "$STATE/relay.pid")"; fi
for name in $BOXES relay; do wait_for 60 has_ended "$name"; done
if [[ -f $STATE/cgroups ]]; then
  while read -r top; do wait_for 30 remove_cgroup "$top"; done < "$STATE/cgroups"
fi
for box in $BOXES; do
  if [[ -e /run/netns/marathon-$box ]]; then ip netns delete "marathon-$box"; fi
done
rm -f "$STATE"/{*.pid,cgroups,api.sock,environment.sh}
