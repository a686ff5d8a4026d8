image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: feeds-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

cache.address: cache:6379
upstream.social.address: social:8080
upstream.social.timeoutMs: 1500
upstream.social.retries: 0

feed.length: 20
feed.ttlSeconds: 120
feed.cacheSeconds: 0.2
