# Gitea behind nginx, on PostgreSQL and Redis, watched by Prometheus. Its passwords are for a cluster with no route out.
apiVersion: v1
kind: Namespace
metadata:
  name: gitea
  labels:
    marathon-sre/allow-faults: "true"
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: Secret
metadata: { name: passwords, namespace: gitea }
stringData: { database: example-database-password, user: example-user-password }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: nginx, namespace: gitea }
data:
  nginx.conf: |
    daemon off;
    pid /tmp/nginx.pid;
    error_log stderr warn;
    events {}
    http {
      access_log off;
      # A scrape on a kept connection would not notice a broken Service.
      keepalive_timeout 0;
      client_body_temp_path /tmp/body;
      proxy_temp_path /tmp/proxy;
      fastcgi_temp_path /tmp/fastcgi;
      uwsgi_temp_path /tmp/uwsgi;
      scgi_temp_path /tmp/scgi;
      server {
        listen 8080;
        location = /status { return 200 "All systems are running\n"; }
        location = /metrics { return 200 "nginx_up 1\n"; }
        location = /upstream-metrics { proxy_pass http://gitea/metrics; }
        location / { proxy_pass http://gitea; }
      }
      upstream gitea {
        server gitea:3000 max_fails=0;
      }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: nginx, namespace: gitea }
spec:
  selector: { matchLabels: { app: nginx } }
  template:
    metadata: { labels: { app: nginx } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 2
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: nginx
          image: localhost/nginx:1
          command: [nginx, -e, stderr, -c, /config/nginx.conf]
          resources: { requests: { cpu: 20m, memory: 32Mi }, limits: { memory: 64Mi } }
          readinessProbe: { httpGet: { path: /status, port: 8080 }, periodSeconds: 2 }
          volumeMounts: [{ name: config, mountPath: /config }]
      volumes: [{ name: config, configMap: { name: nginx } }]
---
apiVersion: v1
kind: Service
metadata: { name: nginx, namespace: gitea }
spec:
  selector: { app: nginx }
  ports: [{ port: 80, targetPort: 8080 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: gitea, namespace: gitea }
data:
  app.ini: |
    RUN_USER = app
    WORK_PATH = /data
    [server]
    HTTP_PORT = 3000
    ROOT_URL = http://gitea.example/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [security]
    INSTALL_LOCK = true
    PASSWORD_HASH_ALGO = pbkdf2$1000$32
    [metrics]
    ENABLED = true
    [log]
    LEVEL = Warn
    [cron.update_checker]
    ENABLED = false
    [actions]
    ENABLED = false
    [indexer]
    ISSUE_INDEXER_TYPE = db
    [queue]
    TYPE = channel
    [cache]
    ADAPTER = redis
    HOST = redis://redis:6379/0
    [database]
    DB_TYPE = postgres
    NAME = postgres
    USER = postgres
    MAX_OPEN_CONNS = 20
    CONN_MAX_LIFETIME = 5s
  start.sh: |
    set -e
    { cat /config/app.ini; echo "HOST = $DB_HOST"; echo "PASSWD = $DB_PASSWORD"; } > /data/app.ini
    gitea --config /data/app.ini web &
    # The account is in the database, so only the first pod has to make it.
    until wget -q -O /dev/null http://127.0.0.1:3000/api/healthz; do kill -0 $! && sleep 1 || exit 1; done 2> /dev/null
    wget -q -O /dev/null http://127.0.0.1:3000/api/v1/users/visitor 2> /dev/null ||
      gitea --config /data/app.ini admin user create --username visitor --password "$USER_PASSWORD" --email visitor@gitea.example --must-change-password=false
    wait $!
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gitea, namespace: gitea }
spec:
  selector: { matchLabels: { app: gitea } }
  template:
    metadata: { labels: { app: gitea } }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: gitea
          image: localhost/gitea:1
          command: [sh, /config/start.sh]
          env:
            - { name: USER, value: app }
            - { name: DB_HOST, value: "postgres:5432" }
            - { name: DB_PASSWORD, valueFrom: { secretKeyRef: { name: passwords, key: database } } }
            - { name: USER_PASSWORD, valueFrom: { secretKeyRef: { name: passwords, key: user } } }
          resources: { requests: { cpu: 200m, memory: 256Mi }, limits: { memory: 512Mi } }
          readinessProbe: { httpGet: { path: /api/v1/version, port: 3000 }, periodSeconds: 2, timeoutSeconds: 2 }
          volumeMounts: [{ name: config, mountPath: /config }, { name: data, mountPath: /data }]
      # Each journey makes the repository that it reads, so a new pod may start with none.
      volumes: [{ name: config, configMap: { name: gitea } }, { name: data, emptyDir: { medium: Memory } }]
---
apiVersion: v1
kind: Service
metadata: { name: gitea, namespace: gitea }
spec:
  selector: { app: gitea }
  ports: [{ port: 3000 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres, namespace: gitea }
spec:
  serviceName: postgres
  selector: { matchLabels: { app: postgres } }
  template:
    metadata: { labels: { app: postgres } }
    spec:
      terminationGracePeriodSeconds: 2
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: postgres
          image: localhost/postgres:1
          command:
            - sh
            - -ec
            - |
              printf %s "$PASSWORD" > /data/password
              [ -d /data/pg ] || initdb -D /data/pg -U postgres --pwfile /data/password -A md5 --no-locale -E UTF8 --no-sync
              echo 'host all all all md5' > /data/pg/pg_hba.conf
              exec postgres -D /data/pg -h '*' -k /tmp -c fsync=off -c jit=off
          env: [{ name: PASSWORD, valueFrom: { secretKeyRef: { name: passwords, key: database } } }]
          readinessProbe: { tcpSocket: { port: 5432 }, periodSeconds: 5 }
          volumeMounts: [{ name: data, mountPath: /data }]
      volumes: [{ name: data, emptyDir: {} }]
---
apiVersion: v1
kind: Service
metadata: { name: postgres, namespace: gitea }
spec:
  selector: { app: postgres }
  ports: [{ port: 5432 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: redis, namespace: gitea }
spec:
  selector: { matchLabels: { app: redis } }
  template:
    metadata: { labels: { app: redis } }
    spec:
      terminationGracePeriodSeconds: 2
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: redis
          image: localhost/redis:1
          command: [redis-server, --save, "", --protected-mode, "no", --timeout, "3"]
          readinessProbe: { tcpSocket: { port: 6379 }, periodSeconds: 5 }
---
apiVersion: v1
kind: Service
metadata: { name: redis, namespace: gitea }
spec:
  selector: { app: redis }
  ports: [{ port: 6379 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: prometheus, namespace: gitea }
data:
  prometheus.yaml: |
    global: { scrape_interval: 5s, scrape_timeout: 4s, evaluation_interval: 5s }
    rule_files: [/config/rules.yaml]
    scrape_configs:
      - job_name: nginx
        static_configs: [{ targets: ['nginx:80'], labels: { service: nginx } }]
      - job_name: gitea
        static_configs: [{ targets: ['gitea:3000'], labels: { service: gitea } }]
      - job_name: through-nginx
        metrics_path: /upstream-metrics
        static_configs: [{ targets: ['nginx:80'], labels: { service: nginx } }]
        metric_relabel_configs: [{ source_labels: [__name__], regex: .*, action: drop }]
  rules.yaml: |
    groups:
      - name: gitea
        rules:
          - alert: TargetDown
            expr: up{job=~"nginx|gitea"} == 0
            for: 5s
            labels: { severity: critical }
            annotations: { summary: '{{ $labels.service }} does not answer' }
          - alert: UpstreamUnreachable
            expr: up{job="through-nginx"} == 0 and on (service) up{job="nginx"} == 1
            for: 5s
            labels: { severity: critical }
            annotations: { summary: nginx answers but gets nothing from Gitea }
          - alert: DatabaseReadsEmpty
            expr: sum by (service) (gitea_users{job="gitea"}) == 0
            for: 5s
            labels: { severity: critical }
            annotations: { summary: Gitea finds no users in its database }
          - alert: SlowAnswers
            expr: scrape_duration_seconds{job="gitea"} > 2 and on (job) up == 1
            for: 15s
            labels: { severity: warning }
            annotations: { summary: Gitea is slow to answer, threshold: '2' }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: prometheus, namespace: gitea }
spec:
  selector: { matchLabels: { app: prometheus } }
  template:
    metadata: { labels: { app: prometheus } }
    spec:
      terminationGracePeriodSeconds: 2
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: prometheus
          image: localhost/prometheus:1
          command: [prometheus, --config.file=/config/prometheus.yaml, --storage.tsdb.path=/data]
          readinessProbe: { httpGet: { path: /-/ready, port: 9090 }, periodSeconds: 5 }
          volumeMounts: [{ name: config, mountPath: /config }, { name: data, mountPath: /data }]
      volumes: [{ name: config, configMap: { name: prometheus } }, { name: data, emptyDir: {} }]
---
apiVersion: v1
kind: Service
metadata: { name: prometheus, namespace: gitea }
spec:
  selector: { app: prometheus }
  ports: [{ port: 9090 }]
