#!/usr/bin/env bash
# Unpacks the cluster's programs under $CLUSTER_DIR. It installs nothing on the machine.
set -euo pipefail
source "$(dirname "$0")/common.sh"
mkdir -p "$CLUSTER_DIR/bin"

if [[ ! -x $CLUSTER_DIR/conda/bin/coredns ]]; then
  command -v micromamba > /dev/null || fail "micromamba is needed, to fetch Kubernetes from conda-forge"
  MAMBA_ROOT_PREFIX=$CLUSTER_DIR/mamba micromamba create --yes --quiet --prefix "$CLUSTER_DIR/conda" -c conda-forge \
    kubernetes-{server,node,client}=1.34.3 etcd=3.4.16 coredns=1.8.4
fi

if [[ ! -d $DEBIAN ]]; then
  command -v apt-get > /dev/null || fail "apt-get is needed, to fetch containerd and the stores"
  apt-get update -qq
  postgres=$(apt-cache depends postgresql | grep -om1 'postgresql-[0-9]\+')
  wanted=(containerd runc containernetworking-plugins iptables nftables conntrack socat busybox-static)
  wanted+=(redis-tools "$postgres" tzdata)
  mapfile -t missing < <(apt-get install --simulate --no-install-recommends "${wanted[@]}" | awk '/^Inst/ { print $2 }')
  work=$(mktemp -d "$CLUSTER_DIR/packages.XXXX")
  (cd "$work" && printf '%s\n' "${wanted[@]}" "${missing[@]}" | sort -u | xargs apt-get download -qq -o APT::Sandbox::User=root)
  for package in "$work"/*.deb; do dpkg --extract "$package" "$work/root"; done
  mv "$work/root" "$DEBIAN"
  rm -r "$work"
fi

# Installing the package would have made these.
for name in ip{,6}tables{,-save,-restore}; do ln -sf "$DEBIAN/usr/sbin/xtables-nft-multi" "$CLUSTER_DIR/bin/$name"; done
