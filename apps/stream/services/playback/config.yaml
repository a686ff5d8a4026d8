image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: playback-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

cache.address: cache:6379
upstream.identity.address: identity:8080
upstream.identity.timeoutMs: 1500
upstream.identity.retries: 0
upstream.library.address: library:8080
upstream.library.timeoutMs: 1500
upstream.library.retries: 0
upstream.license.address: license:8080
upstream.license.timeoutMs: 1500
upstream.license.retries: 0
upstream.packager.address: packager:8080
upstream.packager.timeoutMs: 1500
upstream.packager.retries: 0

basic.screens: 1
basic.maxHeight: 720
premium.screens: 4
premium.maxHeight: 2160
lease.seconds: 90
