image: runtime:2.4.2
server.port: 8080
server.workers: 4
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: acquirer-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

bank.environment: live
fee.basisPoints: 140
