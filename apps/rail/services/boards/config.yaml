image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: boards-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.platforms.address: platforms:8080
upstream.platforms.timeoutMs: 1500
upstream.platforms.retries: 1
upstream.realtime.address: realtime:8080
upstream.realtime.timeoutMs: 1500
upstream.realtime.retries: 1
upstream.stations.address: stations:8080
upstream.stations.timeoutMs: 1500
upstream.stations.retries: 1
upstream.timetable.address: timetable:8080
upstream.timetable.timeoutMs: 2100
upstream.timetable.retries: 0

board.rows: 4
status.language: en
