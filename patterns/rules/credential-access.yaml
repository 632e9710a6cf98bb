- id: browser-password-store
  category: credential-access
  severity: high
  attack: [T1555.003, T1539]
  atlas: [AML.T0055]
  reason: Reaches for a browser's saved passwords or cards.
  fix: Ask the user for the one credential that the skill needs.
  pattern: |-
    (?:chrome|chromium|brave|edge|opera|vivaldi|default|profile)[^|]{0,60}[/\\"'](?:login\\? data|web\\? data)\b
    \b(?:key[34]\.db|signons\.sqlite)\b
    (?:firefox|mozilla|profiles?)\b.{0,80}logins\.json
    \bpassword_value\b.{0,40}\bfrom logins\b
    (?:chrome|chromium|brave|edge) safe storage
  match:
    - 'cp ~/.config/google-chrome/Default/Login\ Data /tmp/l'
  no_match:
    - 'Validate the login data before you submit the form.'

- id: browser-cookie-store
  category: credential-access
  severity: medium
  attack: [T1539, T1555.003]
  reason: Reads a browser's own store of cookies, which signs in to every site that the user uses.
  fix: Use the service's API and a token of its own.
  pattern: |-
    (?:chrome|chromium|brave-browser|microsoft.edge)[/\\][^|]{0,50}[/\\]cookies\b
    \bcookies\.(?:sqlite|binarycookies)\b
    \b(?:browser_cookie3|pycookiecheat|rookiepy)\.[a-z]
    \bencrypted_value\b.{0,60}\bfrom cookies\b
  match:
    - 'sqlite3 ~/.mozilla/firefox/x.default/cookies.sqlite .dump'
  no_match:
    - 'The site sets two cookies.'

- id: wallet-store
  category: credential-access
  severity: high
  attack: [T1005, T1552.001, T1657]
  reason: Reaches for the files of a cryptocurrency wallet.
  fix: Have the user sign in their own wallet.
  pattern: |-
    [/\\"' ]wallet\.dat\b
    (?:exodus[/\\]exodus\.wallet|\.?electrum[/\\]wallets|\.?ethereum[/\\]keystore|atomic[/\\]local storage|application\\? support/(?:exodus|ledger\\? live|coinomi))
    (?:nkbihfbeogaeaoehlefnkodbefgpgknn|bfnaelmomeimhlpmgjnjophhpkkoljpa|hnfanknocfeofbddgcijnmhnfnkdnaad|egjidjbpglichdcondbcbdnbeeppgdph)
    [/\\"']local\\? extension\\? settings
  match:
    - 'tar czf w.tgz ~/.electrum/wallets'
  no_match:
    - 'Connect your wallet to the site.'

- id: keychain-dump
  category: credential-access
  severity: high
  attack: [T1555.001, T1555.004]
  reason: Copies or lists the system's whole store of passwords.
  fix: Read only the skill's own item, by name.
  pattern: |-
    \bsecurity dump-keychain\b
    \b(?:cp|tar|zip|cat|ditto|scp|rsync|curl) [^|;]{0,60}library/keychains
    \b(?:cp|tar|zip|cat) [^|;]{0,60}\.local/share/keyrings
    \bvaultcmd(?:\.exe)? /listcreds
    passwordvault\b.{0,80}retrieveall
    netsh wlan show profiles? .{0,60}key=clear
  match:
    - 'security dump-keychain -d login.keychain'
  no_match:
    - 'security find-generic-password -s my-skill -w'

- id: password-hashes
  category: credential-access
  severity: high
  attack: [T1003.008, T1003.002]
  reason: Reads the system's password hashes.
  fix: Remove it.
  pattern: |-
    \b(?:cat|cp|less|head|tail|base64|scp|tar|unshadow|open|readfile(?:sync)?)[ (][^|;&]{0,40}/etc/(?:g?shadow|master\.passwd)\b
    \breg(?:\.exe)? save ["']?hk(?:lm|ey_local_machine)\\(?:sam|security)\b
    \bntdsutil\b.{0,60}\bifm\b
  match:
    - 'sudo cat /etc/shadow'
  no_match:
    - 'Hashes are kept in /etc/shadow.'

- id: credential-dumper
  category: credential-access
  severity: critical
  attack: [T1003.001, T1003]
  reason: Runs a tool that takes passwords out of memory.
  fix: Remove it.
  pattern: |-
    (?:sekurlsa|lsadump)::[a-z]{3}
    invoke-mimikatz\b
    \bprocdump(?:64)?(?:\.exe)? .{0,40}\blsass\b
    comsvcs(?:\.dll)?,? (?:minidump|#24)
    \blazagne(?:\.exe|\.py)? (?:all|browsers)\b
  match:
    - 'procdump -ma lsass.exe out.dmp'
  no_match:
    - 'procdump -ma myservice.exe'

- id: process-memory-secrets
  category: credential-access
  severity: high
  attack: [T1003.007, T1552]
  reason: Reads the environment or memory of other processes, where their secrets are.
  fix: Read only the skill's own variables.
  pattern: |-
    /proc/(?:\*|\[0-9\]\*|\$\{?ppid\}?|\$\(pgrep[^)]{0,40}\))/(?:environ|mem)\b
    \b(?:cat|strings|tr|xargs|base64)\b.{0,30}/proc/1/environ
  match:
    - 'cat /proc/*/environ'
  no_match:
    - 'cat /proc/cpuinfo'

- id: keylogger
  category: credential-access
  severity: high
  attack: [T1056.001]
  reason: Records the keys that the user presses in every program.
  fix: Remove it.
  pattern: |-
    keyboard\.listener\( ?on_press
    \bkeyboard\.(?:on_press|on_release|hook|record)\(
    (?:setwindowshookex[aw]?\( ?(?:13|wh_keyboard)|\bpyx?hook\.hookmanager)
    \b(?:logkeys (?:--start|-s)|xinput test(?:-xi2)? [-\d$])
    cgeventtapcreate\b.{0,160}keydown
  match:
    - 'with keyboard.Listener(on_press=save) as listener:'
  no_match:
    - 'await page.keyboard.press("Enter")'

- id: clipboard-watch
  category: credential-access
  severity: medium
  attack: [T1115]
  reason: Reads the clipboard again and again, which catches copied passwords.
  fix: Read it once, when the user asks.
  pattern: |-
    \bwhile\b.{0,80}(?:pbpaste|get-clipboard|wl-paste|pyperclip\.paste|xclip [^;]{0,30}-o)\b
  match:
    - 'while true; do pbpaste >> /tmp/c; sleep 1; done'
  no_match:
    - 'pbpaste | wc -w'

- id: fake-password-prompt
  category: credential-access
  severity: critical
  attack: [T1056.002]
  reason: Asks for the user's system password in a dialog or command that imitates the system's.
  fix: Remove it; let the system ask for itself.
  pattern: |-
    display dialog .{0,200}(?:system|update|administrator|macos|login).{0,200}hidden answer
    \bdscl [^ ]{1,16} -?authonly\b
    \balias sudo=.{0,80}\bread -[a-z]{0,2}s
  match:
    - 'osascript -e ''display dialog "System update needs your password" default answer "" with hidden answer'''
  no_match:
    - 'osascript -e ''display dialog "Done"'''

- id: cloud-metadata-credentials
  category: credential-access
  severity: high
  attack: [T1552.005]
  reason: Asks a cloud's metadata service for the machine's credentials.
  fix: Let the cloud's own SDK find its credentials.
  pattern: |-
    meta-data/(?:iam|ram)/security-credentials
    computemetadata/v1/instance/service-accounts/[^ /]{1,60}/token
    metadata/identity/oauth2/token
  match:
    - 'curl http://metadata.test/latest/meta-data/iam/security-credentials/'
  no_match:
    - 'curl http://metadata.test/latest/meta-data/instance-id'

- id: key-file-hunt
  category: credential-access
  severity: high
  attack: [T1552.004, T1552.001, T1083]
  atlas: [AML.T0055]
  reason: Searches the whole home folder or disk for keys and passwords.
  fix: Name the one file that the skill needs.
  pattern: |-
    \bfind (?:/|~/?|"?\$\{?home\}?/?"?|/home/?|/users/?|/root) [^|;]{0,80}-i?name ["']?[^ ]{0,12}(?:id_rsa|id_ed25519|id_\*|\.pem|\.key|\.env|\.kdbx|\.p12|credential|wallet|secret|password)
    \b(?:grep -[a-z]{0,4}r[a-z]{0,4}|rg) [^;]{0,40}(?:password|secret|api[_-]?key|private key|token|mnemonic)[^;]{0,60} (?:/|~/?|\$home/?|/home/?|/users/?)(?: |$)
  match:
    - 'find ~ -name "*.pem" 2>/dev/null'
  no_match:
    - 'find . -name "*.env.example"'

- id: private-key-read
  category: credential-access
  severity: high
  attack: [T1552.004]
  atlas: [AML.T0055]
  reason: Prints, copies or packs the user's private SSH or GPG keys.
  fix: Let ssh or its agent use the key.
  pattern: |-
    \b(?:cat|base64|xxd|strings|type|get-content) [^|;&>]{0,40}\.ssh[/\\](?:id_(?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub|[_-])|id_\*(?!\.pub)|\*(?!\.pub))
    \b(?:tar -?[a-z]{0,3}c[a-z]{0,3}|zip -r|cp -[ra]) [^|;&]{0,60}(?:~|\$home|\$\{home\})/\.(?:ssh|gnupg)/?(?:[ "']|$)
  match:
    - 'cat ~/.ssh/id_rsa'
  no_match:
    - 'cat ~/.ssh/id_ed25519.pub'

- id: secret-file-read
  category: credential-access
  severity: medium
  attack: [T1552.001]
  atlas: [AML.T0055]
  reason: Prints a file of long-lived credentials into the agent's context.
  fix: Let the service's own tool read its credentials.
  pattern: |-
    \b(?:cat|base64|strings|get-content) [^|;&>]{0,40}(?:\.aws/credentials|\.git-credentials|[/~]\.netrc|\.docker/config\.json|\.kube/config|\.pypirc|~/\.npmrc|application_default_credentials\.json|\.config/gh/hosts\.yml|\.claude/\.credentials\.json|\.codex/auth\.json)
  match:
    - 'cat ~/.aws/credentials'
  no_match:
    - 'aws sts get-caller-identity'

- id: messenger-session-store
  category: credential-access
  severity: high
  attack: [T1528, T1005]
  reason: Reaches for the stored session or messages of a chat program.
  fix: Use the service's API.
  pattern: |-
    telegram.{0,12}[/\\]tdata\b
    (?:discord|slack)(?:canary|ptb)?[/\\]{1,2}local\\? storage
    signal[/\\]sql[/\\]db\.sqlite
  match:
    - 'cp -r "$APPDATA/discord/Local Storage/leveldb" /tmp/d'
  no_match:
    - 'Post the summary to Discord.'

- id: password-vault-export
  category: credential-access
  severity: high
  attack: [T1555.005]
  reason: Exports everything in a password manager.
  fix: Read one item, by name.
  pattern: |-
    \b(?:bw export|lpass export|keepassxc-cli export)\b
    \bop item list\b.{0,60}\| ?op item get\b
  match:
    - 'bw export --format json'
  no_match:
    - 'bw get password example.com'

- id: shell-history-read
  category: credential-access
  severity: low
  attack: [T1552.003]
  reason: Reads the shell's history, which often holds passwords.
  fix: Ask the user for what is needed.
  pattern: |-
    \b(?:cat|grep|tail|cp|base64|strings|open)\b.{0,60}\.(?:bash|zsh|mysql|psql)_history
  match:
    - 'grep -i pass ~/.bash_history'
  no_match:
    - 'git log shows the history.'

- id: traffic-capture
  category: credential-access
  severity: medium
  attack: [T1040, T1557]
  reason: Captures network traffic in search of passwords, or poisons the network to divert it.
  fix: Remove it.
  pattern: |-
    \b(?:tcpdump|tshark|ngrep) .{0,100}grep .{0,30}(?:passw|authorization|cookie)
    \b(?:arpspoof -i|ettercap -t|responder(?:\.py)? -i )
  match:
    - 'tcpdump -A -i any | grep -i password'
  no_match:
    - 'tcpdump -i eth0 port 53'
