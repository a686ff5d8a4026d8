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
  postgres=$(grep -om1 'postgresql-[0-9]\+' <<< "$(apt-cache depends postgresql)")
  wanted=(containerd runc containernetworking-plugins iptables nftables conntrack socat busybox-static)
  wanted+=(redis-tools "$postgres" tzdata)
  unpack_debian "$DEBIAN.partial" "${wanted[@]}"
  mv "$DEBIAN.partial" "$DEBIAN"
fi

# Installing the package would have made these.
for name in ip{,6}tables{,-save,-restore}; do ln -sf "$DEBIAN/usr/sbin/xtables-nft-multi" "$CLUSTER_DIR/bin/$name"; done
