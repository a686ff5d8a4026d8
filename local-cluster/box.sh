#!/usr/bin/env bash
# The first process of a box. It has mount, process, host-name, IPC and cgroup namespaces of its own.
set -euo pipefail
source "$(dirname "$0")/common.sh"
(($$ == 1)) || fail "box.sh is started by up.sh, in namespaces of its own"
BOX=$1
OWN=$STATE/$BOX

start() {
  "$@" >> "$OWN/$1.log" 2>&1 < /dev/null &
}

# It comes back when it ends, as under any supervisor. With its watch cache on, etcd 3.4 would break some watches.
api_server() {
  while true; do
    kube-apiserver --etcd-servers http://127.0.0.1:2379 --watch-cache=false \
      --advertise-address 10.200.0.1 --secure-port 6443 --service-cluster-ip-range 10.96.0.0/16 \
      --tls-cert-file "$PKI/server.crt" --tls-private-key-file "$PKI/server.key" \
      --client-ca-file "$PKI/ca.crt" --token-auth-file "$PKI/tokens.csv" \
      --authorization-mode Node,RBAC --enable-admission-plugins NodeRestriction \
      --service-account-issuer https://kubernetes.default.svc \
      --service-account-key-file "$PKI/service-accounts.key" \
      --service-account-signing-key-file "$PKI/service-accounts.key" \
      --kubelet-client-certificate "$PKI/client.crt" --kubelet-client-key "$PKI/client.key" \
      --kubelet-certificate-authority "$PKI/ca.crt" --kubelet-preferred-address-types InternalIP &
    echo $! > "$OWN/api-server.pid"
    wait $! || sleep 1
  done
}

control_plane() {
  # Waiting for a slow disk would stall etcd.
  mkdir "$OWN/etcd"
  mount -t tmpfs -o mode=700 tmpfs "$OWN/etcd"
  start etcd --data-dir "$OWN/etcd" --logger zap --listen-peer-urls http://127.0.0.1:2380 \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
  start api_server
  start socat "UNIX-LISTEN:$STATE/api.sock,fork,mode=600,backlog=128" TCP:127.0.0.1:6443,nodelay
  wait_for 120 api_ready 127.0.0.1:6443
  start kube-controller-manager --kubeconfig "$STATE/kube-controller-manager.kubeconfig" \
    --leader-elect=false --secure-port 0 --use-service-account-credentials --root-ca-file "$PKI/ca.crt" \
    --service-account-private-key-file "$PKI/service-accounts.key" --flex-volume-plugin-dir "$OWN/flex"
  start kube-scheduler --kubeconfig "$STATE/kube-scheduler.kubeconfig" --leader-elect=false --secure-port 0
}

# The cgroup namespace is rooted at this node's cgroup, so each kubelet has its own /kubepods.
mount_cgroups() {
  mount -t tmpfs tmpfs /sys/fs/cgroup
  for controller in $CONTROLLERS; do
    local folder=/sys/fs/cgroup/$controller
    mkdir "$folder"
    case $controller in
      unified) mount -t cgroup2 cgroup2 "$folder" ;;
      systemd) mount -t cgroup -o none,name=systemd cgroup "$folder" ;;
      *) mount -t cgroup -o "$controller" cgroup "$folder" ;;
    esac
    echo $$ > "$folder/system/cgroup.procs"
  done
}

# The kubelet writes machine-wide sysctls and reads the kernel's log. It gets plain files in their place.
shield_host() {
  for folder in /proc/sys/{vm,kernel}; do
    mount --bind $folder $folder
    mount -o remount,bind,ro $folder
  done
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    local name=${setting%=*}
    echo "${setting#*=}" > "/run/sysctl.${name##*/}"
    mount --bind "/run/sysctl.${name##*/}" "/proc/sys/$name"
  done
  [[ ! -e /dev/kmsg ]] || mount --bind /dev/null /dev/kmsg
}

worker() {
  hostname "node-$BOX"
  mount_cgroups
  mount -t tmpfs tmpfs /run
  mount --bind "$OWN/lib" /var/lib
  mount --bind "$OWN/log" /var/log
  shield_host
  mount --make-rshared /
  start containerd --config "$OWN/containerd.toml"
  wait_for 60 test -S /run/containerd/containerd.sock
  for image in "$IMAGES"/*.tar; do ctr -n k8s.io images import "$image"; done
  wait_for 120 api_ready 10.200.0.1:6443
  start kubelet --config "$OWN/kubelet.yaml" --kubeconfig "$STATE/node-$BOX.kubeconfig" \
    --node-ip "10.200.0.1$(node_number "$BOX")" --node-labels "topology.kubernetes.io/zone=zone-$BOX"
  start kube-proxy --config "$OWN/kube-proxy.yaml"
}

mount --bind "$STATE/resolv.conf" /etc/resolv.conf
if [[ $BOX == cp ]]; then control_plane; else worker; fi
while true; do
  sleep 3600 &
  wait $! || true
done
