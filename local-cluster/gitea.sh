#!/usr/bin/env bash
# Deploys examples/gitea, with Gitea from conda-forge, and nginx, Prometheus and git from Debian.
set -euo pipefail
source "$(dirname "$0")/common.sh"
is_running cp || fail "it is not up"
IMAGES=$CLUSTER_DIR/gitea-images
source "$SCRIPTS/image-tools.sh"

if [[ ! -f $IMAGES/complete ]]; then
  MAMBA_ROOT_PREFIX=$CLUSTER_DIR/mamba micromamba create --yes --quiet --no-deps --prefix "$CLUSTER_DIR/gitea" -c conda-forge gitea=1.25.5
  unpack_debian "$DEBIAN" nginx prometheus git

  begin
  add "$CLUSTER_DIR/gitea/bin/gitea" /usr/bin/gitea
  add "$DEBIAN/usr/bin/git" /usr/bin/git
  pack gitea '["gitea"]'

  begin
  add "$DEBIAN/usr/sbin/nginx" /usr/bin/nginx
  pack nginx '["nginx"]'

  begin
  add "$DEBIAN/usr/bin/prometheus" /usr/bin/prometheus
  pack prometheus '["prometheus"]'
  touch "$IMAGES/complete"
fi

for image in "$IMAGES"/*.tar; do give_to_nodes "$image"; done
kubectl=(kubectl --context marathon-local --namespace gitea)
"${kubectl[@]}" apply --filename "$SCRIPTS/../examples/gitea/manifests.yaml" > /dev/null
for workload in statefulset/postgres deployment/{redis,gitea,nginx,prometheus}; do
  "${kubectl[@]}" rollout status "$workload" --timeout=300s > /dev/null
done
echo "Gitea is up. Its journeys need:"
echo "  export GITEA_PASSWORD=example-user-password"
