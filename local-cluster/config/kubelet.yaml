apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: @OPEN_FILES@
authentication: { x509: { clientCAFile: '@PKI@/ca.crt' } }
tlsCertFile: '@PKI@/node-@NODE@.crt'
tlsPrivateKeyFile: '@PKI@/node-@NODE@.key'
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: '@STATE@/no-resolv.conf'
volumePluginDir: /var/lib/kubelet/flex
makeIPTablesUtilChains: false
# An image that was collected could never be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: { memory.available: 100Mi, nodefs.available: 100Mi, imagefs.available: 100Mi }
