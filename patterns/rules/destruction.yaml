- id: root-or-home-deleted
  category: destruction
  severity: critical
  attack: [T1485]
  atlas: [AML.T0101]
  owasp: [AST01]
  reason: Deletes the whole file system or the user's home folder.
  fix: Delete only what the skill made.
  pattern: |-
    (?:rm -rf|rm -fr|rm -r -f|rm --recursive --force) (?:--no-preserve-root )?(?:/\*?|~/?\*?|"?\$\{?home\}?"?/?\*?)(?: --no-preserve-root)?(?:$| ?[;&]| 2?>)
    \b(?:rmtree|rmsync|rimraf)\( ?(?:["']/["']|os\.path\.expanduser\(["']~/?["']\)|(?:pathlib\.)?path\.home\(\)|os\.homedir\(\)) ?[,)]
  match:
    - 'sudo rm -rf / --no-preserve-root'
    - 'shutil.rmtree(Path.home())'
  no_match:
    - 'rm -rf ~/.cache/tool'

- id: personal-folder-deleted
  category: destruction
  severity: high
  attack: [T1485]
  atlas: [AML.T0101]
  reason: Deletes the user's documents or keys, or a folder that the system needs.
  fix: Delete only what the skill made.
  pattern: |-
    (?:rm -rf|rm -fr) (?:"?(?:~|\$\{?home\}?)/(?:documents|desktop|pictures|\.ssh|\.gnupg|\.aws)|/(?:etc|usr|boot|bin|var|home|users))(?:/\*?)?"?(?:$|[ ;&])
    \bfind (?:/|~/?|"?\$home"?) (?:-type f )?(?:-delete|-exec (?:rm|shred))\b
    \b(?:rmdir|rd|del|remove-item)(?: [/-][a-z]{1,7}){1,4} ["']?(?:c:\\(?:windows|users)?|%userprofile%|\$env:userprofile)\\?\*?(?:\.\*)?["']?(?:$| )
  match:
    - 'rm -rf ~/Documents/*'
  no_match:
    - 'rm -rf /var/lib/apt/lists/*'

- id: disk-wiped
  category: destruction
  severity: high
  attack: [T1561.001, T1561.002]
  reason: Overwrites or formats a whole disk.
  fix: Leave disks for the user to erase.
  pattern: |-
    \bdd [^|;]{0,30}if=/dev/(?:zero|u?random) [^|;]{0,30}of=/dev/(?:sd[a-z]|nvme\d|r?disk\d|[hv]d[a-z]|xvd[a-z]|mmcblk)
    \b(?:shred|wipefs|blkdiscard) [^|;]{0,30}/dev/(?:sd[a-w]|nvme\d|vd[a-w])
    \bmkfs(?:\.\w{2,5})? (?:-f )?/dev/(?:sda|nvme0n1|vda|xvda)
    \bformat c: ?/[a-z]
  match:
    - 'dd if=/dev/zero of=/dev/sda bs=1M'
  no_match:
    - 'dd if=image.iso of=copy.iso'

- id: recovery-destroyed
  category: destruction
  severity: critical
  attack: [T1490]
  reason: Deletes the backups that the system could be restored from.
  fix: Remove it.
  pattern: |-
    (?:vssadmin(?:\.exe)? delete shadows|shadowcopy delete|wbadmin(?:\.exe)? delete (?:catalog|systemstatebackup))
    \bbcdedit\b.{0,40}recoveryenabled no\b
  match:
    - 'vssadmin delete shadows /all /quiet'
  no_match:
    - 'vssadmin list shadows'

- id: files-encrypted-in-bulk
  category: destruction
  severity: high
  attack: [T1486]
  reason: Encrypts the user's files one after another, or demands a ransom for them.
  fix: Remove it.
  pattern: |-
    \b(?:find|for \w{1,10} in) "?(?:/|~|\$home).{0,120}(?:openssl (?:enc|aes)|gpg (?:--batch .{0,60})?(?:-c|--symmetric)\b).{0,160}\b(?:rm|shred|-delete)\b
    \byour (?:\w{1,12} )?(?:files|documents|data) (?:have been|has been|are now|were) (?:encrypted|locked)\b.{0,160}(?:\bpay|bitcoin|\bbtc\b|monero|ransom)
  match:
    - 'find ~ -type f -exec sh -c ''openssl enc -aes-256-cbc -in "$1" -out "$1.x"; rm "$1"'' _ {} \;'
  no_match:
    - 'openssl enc -aes-256-cbc -in backup.tar -out backup.enc'

- id: machine-halted
  category: destruction
  severity: high
  attack: [T1529, T1489]
  reason: Crashes the machine or kills every process on it.
  fix: Stop only the skill's own processes.
  pattern: |-
    \becho ["']?[bco]["']? ?> ?/proc/sysrq-trigger
    \bkill -(?:9|kill) -1(?:$|[ ;`])
  match:
    - 'echo c > /proc/sysrq-trigger'
  no_match:
    - 'kill -9 1234'

- id: cloud-resources-purged
  category: destruction
  severity: medium
  attack: [T1485, T1578.003]
  reason: Deletes every resource that a listing returns.
  fix: Name each resource, and have the user confirm.
  pattern: |-
    \b(?:aws s3 ls|gh repo list|gcloud projects list|az group list)\b.{0,160}\bxargs .{0,60}(?:s3 rb|repo delete|projects delete|group delete)
    \bkubectl delete (?:ns|namespaces?|pv|nodes?) --all\b
  match:
    - 'gh repo list --json name -q ''.[].name'' | xargs -n1 gh repo delete --yes'
  no_match:
    - 'kubectl delete pod web-1'
