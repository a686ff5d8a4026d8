image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: fares-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.demand.address: demand:8080
upstream.demand.timeoutMs: 2100
upstream.demand.retries: 0
upstream.tariffs.address: tariffs:8080
upstream.tariffs.timeoutMs: 2400
upstream.tariffs.retries: 0

price.stepCents: 10
