# What every script here shares. Source it.

SCRIPTS=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# Programs and images are kept here between clusters. One cluster's state is in $STATE.
export CLUSTER_DIR=${CLUSTER_DIR:-${TMPDIR:-/tmp}/marathon-cluster}
STATE=$CLUSTER_DIR/state
PKI=$STATE/pki
DEBIAN=$CLUSTER_DIR/debian
IMAGES=$CLUSTER_DIR/images
API_PORT=16443
# A box is a set of namespaces that stands for a machine: the control plane, and a node for each zone.
NODES="a b"
BOXES="$NODES cp"
CONTROLLERS="cpu cpuacct cpuset memory devices freezer blkio pids systemd unified"

MULTIARCH=$(uname -m)-linux-gnu
export PATH=$CLUSTER_DIR/bin:$CLUSTER_DIR/conda/bin:$DEBIAN/usr/bin:$DEBIAN/usr/sbin:$PATH:/usr/sbin:/sbin
export LD_LIBRARY_PATH=$DEBIAN/usr/lib/$MULTIARCH:$DEBIAN/lib/$MULTIARCH
export XTABLES_LIBDIR=$DEBIAN/usr/lib/$MULTIARCH/xtables
export KUBECONFIG=$STATE/kubeconfig KUBECACHEDIR=$STATE/kubectl-cache

fail() {
  echo "local cluster: $*" >&2
  exit 1
}

# wait_for SECONDS COMMAND...
wait_for() {
  local end=$((SECONDS + $1))
  shift
  until "$@" > /dev/null 2>&1; do
    ((SECONDS < end)) || fail "gave up waiting for: $* (the logs are under $STATE)"
    sleep 0.3
  done
}

api_ready() {
  curl --silent --fail --noproxy '*' --cacert "$PKI/ca.crt" "https://$1/readyz"
}

node_number() {
  [[ $1 == a ]] && echo 1 || echo 2
}

# Prints a template of config/ with each @NAME@ replaced by that variable.
render() {
  local text
  text=$(< "$SCRIPTS/config/$1.in")
  while [[ $text =~ @([A-Z_]+)@ ]]; do text=${text//"${BASH_REMATCH[0]}"/"${!BASH_REMATCH[1]}"}; done
  printf '%s\n' "$text"
}

# Whether the process whose id was saved under this name is still the one that we started.
is_running() {
  [[ -f $STATE/$1.pid ]] && grep -qaF "$CLUSTER_DIR" "/proc/$(< "$STATE/$1.pid")/cmdline" 2> /dev/null
}

# unpack_debian FOLDER PACKAGE...: with whatever they need that this machine lacks.
unpack_debian() {
  local folder=$1 missing work
  shift
  mapfile -t missing < <(apt-get install --simulate --no-install-recommends "$@" | awk '/^Inst/ { print $2 }')
  work=$(mktemp -d "$CLUSTER_DIR/packages.XXXX")
  (cd "$work" && printf '%s\n' "$@" "${missing[@]}" | sort -u | xargs apt-get download -qq -o APT::Sandbox::User=root)
  for package in "$work"/*.deb; do dpkg --extract "$package" "$folder"; done
  rm -r "$work"
}

# The id, on the host, of a box's first process.
first_process_of() {
  local parent
  parent=$(< "$STATE/$1.pid")
  tr -d ' ' < "/proc/$parent/task/$parent/children"
}
