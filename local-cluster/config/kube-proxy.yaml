apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: { kubeconfig: "@STATE@/kube-proxy.kubeconfig" }
mode: nftables
clusterCIDR: 10.244.0.0/16
oomScoreAdj: 0
# The size of the connection table is the whole machine's, so it is left alone.
conntrack: { maxPerCore: 0 }
