#!/usr/bin/env bash
# Makes a new cluster's certificates, tokens and kubeconfigs.
set -euo pipefail
source "$(dirname "$0")/common.sh"
mkdir "$PKI"
DAYS=365

make_key() {
  openssl ecparam -name prime256v1 -genkey -noout -out "$PKI/$1.key"
}

# make_certificate NAME SUBJECT EXTENSION
make_certificate() {
  make_key "$1"
  openssl req -new -key "$PKI/$1.key" -subj "$2" |
    openssl x509 -req -CA "$PKI/ca.crt" -CAkey "$PKI/ca.key" -days $DAYS -extfile <(echo "$3") -out "$PKI/$1.crt" 2> /dev/null
}

# add_user KUBECONFIG CONTEXT ADDRESS USER [GROUP]
add_user() {
  local token config=(kubectl --kubeconfig "$STATE/$1" config)
  token=$(openssl rand -hex 16)
  echo "$token,$4,$4${5:+,$5}" >> "$PKI/tokens.csv"
  "${config[@]}" set-cluster local --server "https://$3" --certificate-authority "$PKI/ca.crt" --embed-certs
  "${config[@]}" set-credentials "$4" --token "$token"
  "${config[@]}" set-context "$2" --cluster local --user "$4"
  "${config[@]}" use-context "$2"
} > /dev/null

# add_component NAME USER [GROUP]
add_component() {
  add_user "$1.kubeconfig" "$1" 10.200.0.1:6443 "${@:2}"
}

make_key ca
make_key service-accounts
openssl req -x509 -new -key "$PKI/ca.key" -subj /CN=local-cluster -days $DAYS -out "$PKI/ca.crt"
make_certificate server /CN=apiserver subjectAltName=IP:127.0.0.1,IP:10.200.0.1,IP:10.96.0.1,DNS:kubernetes.default.svc
make_certificate client /O=system:masters/CN=apiserver-kubelet extendedKeyUsage=clientAuth

# The guest may do nothing until it is given a role.
add_user kubeconfig marathon-guest "127.0.0.1:$API_PORT" guest
add_user kubeconfig marathon-local "127.0.0.1:$API_PORT" admin system:masters
for component in kube-controller-manager kube-scheduler kube-proxy; do add_component $component system:$component; done
for node in $NODES; do
  add_component "node-$node" "system:node:node-$node" system:nodes
  make_certificate "node-$node" "/CN=node-$node" "subjectAltName=IP:10.200.0.1$(node_number "$node")"
done
