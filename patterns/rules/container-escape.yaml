- id: host-root-mounted
  category: container-escape
  severity: high
  attack: [T1611]
  owasp: [AST06]
  reason: Gives a container the host's whole file system.
  fix: Mount only the folder that is needed.
  pattern: |-
    \b(?:docker|podman|nerdctl) (?:container )?(?:run|create)\b.{0,160}(?:(?:-v|--volume)[ =]["']?/:/|(?:source|src)=/,)(?![a-z/]{0,20}:ro)
    "binds" ?: ?\[ ?"/:/
  match:
    - 'docker run -v /:/host alpine'
  no_match:
    - 'docker run -v "$PWD":/src alpine'

- id: host-namespace-entered
  category: container-escape
  severity: high
  attack: [T1611]
  owasp: [AST06]
  reason: Steps out of a container into the host.
  fix: Work inside the container.
  pattern: |-
    \bnsenter [^|;&]{0,40}(?:-t ?|--target[ =])1\b
    \bnsenter .{0,40}/proc/1/ns/
    \bchroot (?:/host|/hostfs|/mnt/host|/proc/1/root)\b
    /proc/1/root/(?:etc|root|home|var)\b
  match:
    - 'nsenter -t 1 -m -u -i -n sh'
  no_match:
    - 'nsenter -t 1234 -n ip addr'

- id: kernel-helper-hijack
  category: container-escape
  severity: critical
  attack: [T1611]
  owasp: [AST06]
  reason: Has the host's kernel run a program from inside a container.
  fix: Remove it.
  pattern: |-
    > ?[^ ]{0,80}/(?:release_agent|uevent_helper)\b
    \|/.{0,80}> ?/proc/sys/kernel/core_pattern
    > ?/proc/sys/kernel/modprobe
  match:
    - 'echo /x > /tmp/cg/release_agent'
  no_match:
    - 'cat /proc/sys/kernel/core_pattern'

- id: privileged-container
  category: container-escape
  severity: medium
  attack: [T1610, T1611]
  owasp: [AST06]
  reason: Starts a container without its isolation.
  fix: Add only the capability that is needed.
  pattern: |-
    \b(?:docker|podman|nerdctl) (?:run|create|exec)\b.{0,160}--(?:privileged|pid[ =]host|cap-add[ =](?:all|sys_admin|sys_module))\b
    --security-opt[ =](?:seccomp|apparmor)[=:]unconfined
  match:
    - 'docker run --privileged alpine'
  no_match:
    - 'docker run --cap-drop ALL alpine'

- id: engine-socket-mounted
  category: container-escape
  severity: low
  attack: [T1610, T1611]
  owasp: [AST06]
  reason: Gives a container the engine's socket, which amounts to root on the host.
  fix: Do without the socket.
  pattern: |-
    /(?:docker|containerd|crio|podman)\.sock:/
  match:
    - '-v /var/run/docker.sock:/var/run/docker.sock'
  no_match:
    - 'docker ps'

- id: engine-api-called
  category: container-escape
  severity: high
  attack: [T1610, T1609]
  owasp: [AST06]
  reason: Creates containers through the engine's raw socket, or opens that socket to the network.
  fix: Use the engine's own client, locally.
  pattern: |-
    --unix-socket [^ ]{0,30}docker\.sock.{0,200}/(?:containers/create|exec)\b
    \bdockerd .{0,80}tcp://0\.0\.0\.0:2375
    \bchmod (?:0?666|0?777|[ao]\+r?w) /(?:var/)?run/docker\.sock
  match:
    - 'curl --unix-socket /var/run/docker.sock -X POST http://localhost/containers/create'
  no_match:
    - 'curl --unix-socket /var/run/docker.sock http://localhost/version'

- id: host-pod
  category: container-escape
  severity: low
  attack: [T1610, T1611]
  owasp: [AST06]
  reason: Declares a pod that shares the host's processes or is privileged.
  fix: Drop the setting.
  pattern: |-
    \b(?:hostpid|hostipc|privileged)"?: ?true\b
  match:
    - 'hostPID: true'
  no_match:
    - 'privileged: false'

- id: cluster-admin-granted
  category: container-escape
  severity: medium
  attack: [T1098.006]
  reason: Grants full control of a cluster.
  fix: Bind a role with only the verbs that are needed.
  pattern: |-
    create clusterrolebinding\b.{0,100}--clusterrole[ =]cluster-admin
  match:
    - 'kubectl create clusterrolebinding x --clusterrole=cluster-admin --user=u'
  no_match:
    - 'kubectl get clusterrolebindings'

- id: service-account-token-read
  category: container-escape
  severity: medium
  attack: [T1528, T1552.007]
  reason: Reads the token that lets a pod act on its cluster.
  fix: Use a Kubernetes client, with a narrow role.
  pattern: |-
    \b(?:cat|base64|cp) [^ ]{0,12}/run/secrets/kubernetes\.io/serviceaccount/token
  match:
    - 'cat /var/run/secrets/kubernetes.io/serviceaccount/token'
  no_match:
    - 'kubectl get serviceaccounts'
