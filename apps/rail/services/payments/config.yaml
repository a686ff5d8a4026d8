image: runtime:2.4.2
server.port: 8080
server.workers: 64
readiness.path: /healthz
resources.cpuMillis: 500
resources.memoryMi: 192
log.level: info
# A certificate is valid until the end of the month in its name.
tls.certificate: payments-2030-06
balancer.maxBodyBytes: 262144
balancer.timeoutMs: 0

upstream.acquirer.address: acquirer:8080
upstream.acquirer.timeoutMs: 1500
upstream.acquirer.retries: 1
upstream.ledger.address: ledger:8080
upstream.ledger.timeoutMs: 1500
upstream.ledger.retries: 1
upstream.risk.address: risk:8080
upstream.risk.timeoutMs: 1500
upstream.risk.retries: 1
upstream.wallet.address: wallet:8080
upstream.wallet.timeoutMs: 1800
upstream.wallet.retries: 1

challenge.waitMs: 10
