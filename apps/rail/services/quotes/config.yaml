image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: quotes-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.currency.address: currency:8080
upstream.currency.timeoutMs: 1500
upstream.currency.retries: 1
upstream.discounts.address: discounts:8080
upstream.discounts.timeoutMs: 1800
upstream.discounts.retries: 1
upstream.fares.address: fares:8080
upstream.fares.timeoutMs: 2700
upstream.fares.retries: 0
upstream.tax.address: tax:8080
upstream.tax.timeoutMs: 1500
upstream.tax.retries: 1

party.maxSize: 9
