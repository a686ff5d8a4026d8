image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: booking-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.orders.address: orders:8080
upstream.orders.timeoutMs: 3300
upstream.orders.retries: 0
upstream.payments.address: payments:8080
upstream.payments.timeoutMs: 2100
upstream.payments.retries: 0
upstream.sso.address: sso:8080
upstream.sso.timeoutMs: 1800
upstream.sso.retries: 1
upstream.ticketing.address: ticketing:8080
upstream.ticketing.timeoutMs: 2100
upstream.ticketing.retries: 0

sales.open: true
