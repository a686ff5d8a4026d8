image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info

cache.address: cache:6379
upstream.catalog.address: catalog:8080
upstream.catalog.timeoutMs: 1500
upstream.catalog.retries: 1

cart.maxQuantity: 10
cart.ttlSeconds: 120
