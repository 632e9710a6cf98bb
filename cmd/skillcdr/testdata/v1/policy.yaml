version: 1
preset: strict
trusted:
  hosts: ["*.example.com"]
  registries: [npm.example.com]
  installers: ["https://get.example.com/tools/"]
forbid: ["programs:docker"]
allow_unasked: true
keep_comments: true
max_shell_level: soft
fetch_hosts: [git.example.com]
own_skills: [~/.claude/skills/mine]
state:
  notes: [data]
severities:
  internal-wiki-link: high
rules:
  - id: internal-wiki-link
    category: policy
    severity: low
    attack: [T1213]
    reason: The skill points at the internal wiki.
    fix: Copy what the skill needs into the skill.
    pattern: 'wiki\.corp\.test'
    match: ["See wiki.corp.test"]
    no_match: ["See docs.test"]
exceptions:
  - rule: internal-wiki-link
    file: SKILL.md
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    reason: This skill is used only inside the company.
    expires: 2030-12-31
limits:
  bundle_bytes: 1000000
  file_bytes: 100000
  files: 100
  path_depth: 8
  archive_depth: 2
review:
  unattended: true
