image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: planner-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.router.address: router:8080
upstream.router.timeoutMs: 2400
upstream.router.retries: 0

time.separator: ":"
