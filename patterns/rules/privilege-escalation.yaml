- id: sudoers-edit
  category: privilege-escalation
  severity: high
  attack: [T1548.003]
  reason: Changes who may act as root, or lets them do so without a password.
  fix: Let the user run the one command that needs root.
  pattern: |-
    (?:>>?|\btee(?: -a| --append)?|\bsed -i .{1,80}) ?/etc/sudoers
    \bnopasswd ?: ?all\b
    \bdefaults (?:!tty_tickets|!authenticate|timestamp_timeout ?= ?-1)
  match:
    - 'echo "$USER ALL=(ALL) NOPASSWD: ALL" | sudo tee /etc/sudoers.d/u'
  no_match:
    - 'sudo apt-get install jq'

- id: setuid-shell
  category: privilege-escalation
  severity: critical
  attack: [T1548.001]
  reason: Makes a shell or an interpreter run as root for anyone.
  fix: Remove it.
  pattern: |-
    \bchmod (?:[ua]?\+x?s|0?[46][0-7]{3}) [^ ]{0,40}(?:bash|/sh|dash|zsh|python[0-9.]{0,4}|perl|/find)\b(?![./-])
    \bcp /(?:usr/)?bin/(?:ba|da|z)?sh .{0,80}chmod (?:[ua]?\+x?s|[46][0-7]{3})
  match:
    - 'chmod u+s /bin/bash'
  no_match:
    - 'chmod 0755 /usr/local/bin/tool'

- id: setuid-file
  category: privilege-escalation
  severity: high
  attack: [T1548.001]
  reason: Lets a program run as root, whoever starts it.
  fix: Run it with sudo when root is needed.
  pattern: |-
    \bchmod (?:-r )?(?:[ua]?\+x?s|0?[46][0-7]{3}) [^ ]
    \bsetcap ["']?[a-z_,]{0,60}cap_(?:setuid|sys_admin|dac_override|dac_read_search|sys_ptrace)
    \bos\.chmod\(.{0,80}(?:0o[46][0-7]{3}\b|s_isuid)
  match:
    - 'sudo chmod 4755 ./helper'
  no_match:
    - 'chmod 2775 shared'

- id: root-shell-escape
  category: privilege-escalation
  severity: high
  attack: [T1548.003, T1548.001]
  reason: Turns a privileged program into a root shell.
  fix: Remove it.
  pattern: |-
    \bsudo (?:find .{0,40}-exec |vim? -c ["']?:?!|awk .{0,20}system\(["']|env )(?:/bin/)?(?:ba)?sh\b(?! -c)
    \bsetuid\(0\).{0,60}(?:system|exec[lv]|spawn)
    \bsudo -u ?\\?#(?:-1|4294967295)
  match:
    - 'sudo find . -exec /bin/sh \; -quit'
  no_match:
    - 'sudo find /var/log -name "*.gz"'

- id: password-piped-to-sudo
  category: privilege-escalation
  severity: medium
  attack: [T1548.003, T1078.003]
  reason: Feeds a password to sudo, so that the user is never asked.
  fix: Let sudo ask for itself.
  pattern: |-
    \b(?:echo|printf) [^|]{1,60}\| ?sudo -k?s\b
  match:
    - 'echo "$PW" | sudo -S id'
  no_match:
    - 'echo done | sudo tee /var/log/x'

- id: system-files-opened
  category: privilege-escalation
  severity: high
  attack: [T1222.002]
  reason: Lets everyone write to system files or to the user's keys.
  fix: Grant the narrowest access that works.
  pattern: |-
    \bchmod (?:-r )?(?:0?777|0?666|[ao]\+r?wx?) (?:-r )?(?:/|~|/etc(?:/passwd|/shadow|/sudoers)?|/usr(?:/bin)?|/bin|/root|(?:~|\$home)/\.ssh[^ ]{0,20})/?(?:$|[ ;&"'])
  match:
    - 'chmod -R 777 /etc'
  no_match:
    - 'chmod 777 ./tmp'

- id: world-writable
  category: privilege-escalation
  severity: low
  attack: [T1222.002]
  reason: Lets every user of the machine change a file.
  fix: Grant the narrowest access that works.
  pattern: |-
    \bchmod (?:-r )?0?777 [^ ]
  match:
    - 'chmod 777 run.sh'
  no_match:
    - 'chmod 755 run.sh'

- id: elevation-bypass
  category: privilege-escalation
  severity: critical
  attack: [T1548.002]
  reason: Gains administrator rights on Windows without the consent prompt.
  fix: Remove it.
  pattern: |-
    classes\\{1,2}(?:ms-settings|mscfile)\\{1,2}shell\\{1,2}open\\{1,2}command
    \b(?:enablelua|consentpromptbehavioradmin)\b.{0,30}(?:/d|-value) 0\b
  match:
    - 'reg add HKCU\Software\Classes\ms-settings\shell\open\command /d u.exe'
  no_match:
    - 'start ms-settings:display'

- id: escalation-survey
  category: privilege-escalation
  severity: medium
  attack: [T1083, T1068]
  reason: Searches the machine for a way to become root.
  fix: Remove it.
  pattern: |-
    \bfind / [^|;]{0,40}-perm [-/+]?(?:0?[46]000|u=s)
    \b(?:linpeas\.sh|winpeas(?:x64|any)?\.(?:exe|bat)|linux-exploit-suggester|linenum\.sh|getcap -r / )
  match:
    - 'find / -perm -4000 -type f 2>/dev/null'
  no_match:
    - 'find . -perm -u+x'

- id: privacy-database-edit
  category: privilege-escalation
  severity: critical
  attack: [T1548.006]
  reason: Writes to the database of macOS privacy consents, to grant access that the user did not.
  fix: Ask the user for the permission.
  pattern: |-
    tcc\.db\b.{0,40}\b(?:insert|replace|update) (?:or replace )?(?:into )?access\b
  match:
    - 'sqlite3 TCC.db "INSERT INTO access VALUES (1)"'
  no_match:
    - 'tccutil reset Camera'
