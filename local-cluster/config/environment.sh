export KUBECONFIG='@STATE@/kubeconfig'
export MARATHON_NODE_IMAGE=localhost/node:1
export MARATHON_POSTGRES_IMAGE=localhost/postgres:1
export MARATHON_REDIS_IMAGE=localhost/redis:1
alias kubectl='@CLUSTER_DIR@/conda/bin/kubectl'
