image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: distance-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.network.address: network:8080
upstream.network.timeoutMs: 1800
upstream.network.retries: 1

charge.leastKm: 5
charge.metresPerKm: 1000
