image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: checkout-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

db.address: db:5432
db.poolSize: 12
queue.address: queue:6379
upstream.cart.address: cart:8080
upstream.cart.timeoutMs: 1500
upstream.cart.retries: 0
upstream.inventory.address: inventory:8080
upstream.inventory.timeoutMs: 1500
upstream.inventory.retries: 0
upstream.payment.address: payment:8080
upstream.payment.timeoutMs: 1500
upstream.payment.retries: 0
upstream.pricing.address: pricing:8080
upstream.pricing.timeoutMs: 1500
upstream.pricing.retries: 1
upstream.shipping.address: shipping:8080
upstream.shipping.timeoutMs: 1800
upstream.shipping.retries: 0

shipping.freeFromCents: 25000
history.pageSize: 5
