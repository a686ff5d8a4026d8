image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: orders-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

db.address: db:5432
db.poolSize: 12
queue.address: queue:6379
upstream.quotes.address: quotes:8080
upstream.quotes.timeoutMs: 3000
upstream.quotes.retries: 0
upstream.reservations.address: reservations:8080
upstream.reservations.timeoutMs: 2400
upstream.reservations.retries: 0

seats.fromAge: 5
