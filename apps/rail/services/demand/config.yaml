image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: demand-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.calendar.address: calendar:8080
upstream.calendar.timeoutMs: 1800
upstream.calendar.retries: 1

peak.percent: 140
sunday.percent: 80
peak.enabled: true
