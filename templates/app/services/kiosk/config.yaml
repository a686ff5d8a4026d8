image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: kiosk-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.bookings.address: bookings:8080
upstream.bookings.timeoutMs: 2500
upstream.bookings.retries: 0
upstream.shows.address: shows:8080
upstream.shows.timeoutMs: 1500
upstream.shows.retries: 0

party.maxSize: 10
