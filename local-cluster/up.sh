#!/usr/bin/env bash
# Starts a real two-zone Kubernetes cluster in three network namespaces that have no route out.
set -euo pipefail
source "$(dirname "$0")/common.sh"

make_network() {
  ip netns add marathon-cp
  ip -n marathon-cp -batch - <<END
link set lo up
link add br0 address 02:00:00:00:00:01 type bridge
addr add 10.200.0.1/24 dev br0
link set br0 up
END
  for node in $NODES; do
    local own other
    own=$(node_number "$node") other=$((3 - own))
    ip netns add "marathon-$node"
    ip -n marathon-cp -batch - <<END
link add to-$node type veth peer name eth0 netns marathon-$node
link set to-$node master br0 up
route add 10.244.$own.0/24 via 10.200.0.1$own
END
    # Service addresses need some route, and there is no default one.
    ip -n "marathon-$node" -batch - <<END
link set lo up
addr add 10.200.0.1$own/24 dev eth0
link set eth0 up
route add 10.244.$other.0/24 via 10.200.0.1$other
route add 10.96.0.0/16 dev eth0
END
    # With ICMP rate-limited, a Service that has no endpoints would time out instead of refusing.
    ip netns exec "marathon-$node" \
      sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1 net.ipv4.icmp_ratelimit=0
  done
}

# They go under the caller's own cgroups, so that any limit on the caller still holds.
make_cgroups() {
  for controller in $CONTROLLERS; do
    local key=$controller own
    [[ $controller == systemd ]] && key=name=systemd
    [[ $controller == unified ]] && key=
    own=/sys/fs/cgroup/$controller$(awk -F: -v key="$key" '$2 == key { print $3 }' /proc/self/cgroup)
    local top=${own%/}/marathon
    echo "$top" >> "$STATE/cgroups"
    for group in "$top" "$top"/{cp,a,b} "$top"/{cp,a,b}/system; do
      mkdir "$group"
      [[ $controller != cpuset ]] || for file in cpuset.{cpus,mems}; do cat "$own/$file" > "$group/$file"; done
    done
  done
}

configure_nodes() {
  local NODE NUMBER OPEN_FILES
  for NODE in $NODES; do
    NUMBER=$(node_number "$NODE") OPEN_FILES=$(ulimit -Hn)
    mkdir -p "$STATE/$NODE"/{lib,log,cni}
    for file in containerd.toml kubelet.yaml kube-proxy.yaml; do render "$file" > "$STATE/$NODE/$file"; done
    render pods.conflist > "$STATE/$NODE/cni/pods.conflist"
  done
}

start_box() {
  local group=$1
  [[ $1 == cp ]] && group=cp/system
  (
    echo $BASHPID > "$STATE/$1.pid"
    while read -r top; do echo $BASHPID > "$top/$group/cgroup.procs"; done < "$STATE/cgroups"
    exec setsid env -i PATH="$PATH" HOME="$STATE" CLUSTER_DIR="$CLUSTER_DIR" ip netns exec "marathon-$1" \
      unshare --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc "$SCRIPTS/box.sh" "$1" "$CLUSTER_DIR"
  ) > "$STATE/$1/box.log" 2>&1 < /dev/null &
}

((EUID == 0)) || fail "it must be started by root"
[[ -d /sys/fs/cgroup/memory ]] || fail "it needs Linux with cgroup v1; elsewhere use kind or k3s"
"$SCRIPTS/fetch.sh"
[[ -f $IMAGES/complete ]] || "$SCRIPTS/images.sh"
"$SCRIPTS/down.sh"
rm -rf "$STATE"
mkdir -m 700 "$STATE" "$STATE/cp"
echo 'nameserver 127.0.0.1' > "$STATE/resolv.conf"
touch "$STATE/no-resolv.conf"

make_network
make_cgroups
"$SCRIPTS/credentials.sh"
configure_nodes
for box in $BOXES; do start_box "$box"; done
setsid socat "TCP-LISTEN:$API_PORT,bind=127.0.0.1,reuseaddr,fork,nodelay" "UNIX-CONNECT:$STATE/api.sock" \
  > "$STATE/relay.log" 2>&1 < /dev/null &
echo $! > "$STATE/relay.pid"

kubectl=(kubectl --context marathon-local)
wait_for 120 "${kubectl[@]}" get serviceaccount default
for node in $NODES; do wait_for 120 "${kubectl[@]}" wait --for=condition=Ready "node/node-$node" --timeout=5s; done
# The nodes share the host's file system, so a hostPath or privileged pod would be root on the host.
"${kubectl[@]}" label namespace default pod-security.kubernetes.io/enforce=baseline > /dev/null
"${kubectl[@]}" apply -f "$SCRIPTS/config/coredns.yaml" > /dev/null
"${kubectl[@]}" -n kube-system rollout status daemonset/coredns --timeout=120s > /dev/null

render environment.sh > "$STATE/environment.sh"
echo "The cluster is up. To use it:"
echo "  source $STATE/environment.sh"
echo "  npx marathon doctor --context marathon-local"
