name: gitea
context: marathon-local
namespace: gitea
entry: nginx

workloads:
  - name: nginx
    calls: [gitea]
  - name: gitea
    calls: [postgres, redis]
  - name: postgres
    kind: StatefulSet
    keep-pods: true
  - name: redis
    keep-pods: true
  - name: prometheus
    excluded: true

journeys:
  # A person, through nginx.
  - name: file-an-issue
    login: visitor:${GITEA_PASSWORD}
    slow-after: 4s
    steps:
      - request: POST http://nginx/api/v1/user/repos
        json: { name: "project-{{unique}}" }
        expect: { status: 201 }
        save: { repository: name }
      - request: POST http://nginx/api/v1/repos/visitor/{{repository}}/issues
        json: { title: "Trouble {{unique}}" }
        expect: { status: 201 }
        save: { issue: number }
      - request: GET http://nginx/visitor/{{repository}}/issues/{{issue}}
        expect: { status: 200, contains: "Trouble {{unique}}" }
      - request: DELETE http://nginx/api/v1/repos/visitor/{{repository}}
        expect: { status: 204 }
  # A build server inside the cluster, which goes straight to Gitea.
  - name: report-a-build
    login: visitor:${GITEA_PASSWORD}
    slow-after: 4s
    steps:
      - request: POST http://gitea:3000/api/v1/user/repos
        json: { name: "build-{{unique}}" }
        expect: { status: 201 }
      - request: POST http://gitea:3000/api/v1/repos/visitor/build-{{unique}}/issues
        json: { title: "Build {{unique}} failed" }
        expect: { status: 201 }
      - request: GET http://gitea:3000/api/v1/repos/visitor/build-{{unique}}
        expect: { json: { owner.login: visitor, open_issues_count: 1 } }
      - request: GET http://gitea:3000/api/v1/repos/visitor/build-{{unique}}/issues/1
        expect: { json: { title: "Build {{unique}} failed" } }
      - request: DELETE http://gitea:3000/api/v1/repos/visitor/build-{{unique}}
        expect: { status: 204 }
  # nginx answers this by itself.
  - name: read-the-status-page
    steps:
      - request: GET http://nginx/status
        expect: { status: 200, contains: running }
journeys-per-second: 0.5
ready-within: 25s

prometheus:
  url: http://prometheus:9090

safety:
  min-health: 20%
  for: 10m
  restore-after: 1m
