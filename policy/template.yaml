# The operator's policy for skillcdr. What is left out keeps its default, and an
# unknown key is an error. "skillcdr policy schema" prints the JSON Schema.
version: 1

# default, or strict, under which a single medium finding holds a skill.
preset: default

# What you vouch for, beyond the built-in lists.
#trusted:
#  hosts: [api.example.com, "*.corp.example.com"]
#  registries: [npm.corp.example.com]
#  installers: [https://tools.example.com/install.sh]

# Capabilities that hold a skill: a whole kind, or one value of it.
#forbid: [remote_code, "programs:docker"]

# Let hooks and other code that runs unasked clear, if nothing else is wrong.
#allow_unasked: true

# Keep HTML comments, once scanned, for skills that use them as markers.
#keep_comments: true

# Hold a skill that needs a higher shell level: hard, split or soft.
#max_shell_level: split

# The only hosts that skills may be fetched from, redirects included.
#fetch_hosts: [clawhub.ai, github.com]

# Your own unsigned skills, which the gates let through.
#own_skills: [~/.claude/skills/notes]

# Where in its folder a delivered skill may keep data, which verify passes over.
#state:
#  habit-tracker: [data, last-run.json]

# Your own rules. "skillcdr rules test" runs their examples.
#rules:
#  - id: internal-wiki-link
#    category: policy
#    severity: high
#    attack: [T1213]
#    reason: The skill points at the internal wiki.
#    fix: Copy what the skill needs into the skill.
#    pattern: 'wiki\.corp\.example\.com'
#    match: ["See https://wiki.corp.example.com/deploy"]
#    no_match: ["See https://docs.example.com/deploy"]

# Other severities for rules, by id: note, low, medium, high or critical.
#severities:
#  internal-wiki-link: medium

# Findings that do not count while the file keeps this digest.
#exceptions:
#  - rule: internal-wiki-link
#    file: SKILL.md
#    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
#    reason: This skill is used only inside the company.
#    expires: 2030-12-31

# A skill past a limit is held as incomplete. These are the defaults.
#limits:
#  bundle_bytes: 67108864
#  file_bytes: 16777216
#  files: 10000
#  path_depth: 32
#  archive_depth: 3

# Approve held skills without a question on the terminal. This counts only in
# $SKILLCDR_HOME/policy.yaml.
#review:
#  unattended: true
