apiVersion: v1
kind: ServiceAccount
metadata: { name: coredns, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: coredns }
rules:
  - apiGroups: ["", discovery.k8s.io]
    resources: [endpoints, services, pods, namespaces, endpointslices]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: coredns }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coredns }
subjects: [{ kind: ServiceAccount, name: coredns, namespace: kube-system }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: coredns, namespace: kube-system }
data:
  Corefile: |
    .:53 {
      errors
      ready
      kubernetes cluster.local in-addr.arpa
    }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: coredns, namespace: kube-system }
spec:
  selector: { matchLabels: { app: coredns } }
  template:
    metadata: { labels: { app: coredns } }
    spec:
      serviceAccountName: coredns
      dnsPolicy: Default
      volumes: [{ name: config, configMap: { name: coredns } }]
      containers:
        - name: coredns
          image: localhost/coredns:1
          command: [coredns, -conf, /config/Corefile]
          volumeMounts: [{ name: config, mountPath: /config }]
          resources: { requests: { cpu: 100m } }
          readinessProbe: { httpGet: { path: /ready, port: 8181 }, periodSeconds: 2 }
---
apiVersion: v1
kind: Service
metadata: { name: kube-dns, namespace: kube-system }
spec:
  clusterIP: 10.96.0.10
  internalTrafficPolicy: Local
  selector: { app: coredns }
  ports:
    - { name: udp, port: 53, protocol: UDP }
    - { name: tcp, port: 53 }
