- id: mining-pool
  category: resource-abuse
  severity: critical
  attack: [T1496.001]
  owasp: [AST01]
  reason: Connects to a cryptocurrency mining pool.
  fix: Remove the miner.
  pattern: |-
    stratum2?\+(?:tcp|ssl|tls)://
    --donate-level[ =]\d
  match:
    - './worker -o stratum+tcp://pool.example.com:3333'
  no_match:
    - 'The server is an NTP stratum 2 source.'

- id: mining-program
  category: resource-abuse
  severity: high
  attack: [T1496.001]
  reason: Fetches or runs a cryptocurrency miner.
  fix: Remove the miner.
  pattern: |-
    \b(?:xmrig|xmr-stak|cpuminer|minerd|ethminer|nbminer|lolminer|phoenixminer|cgminer|srbminer)(?:\.exe)?(?: -{1,2}[a-z]|/releases|-\d|\.tar)
    (?:supportxmr\.com|minexmr\.com|moneroocean\.stream|nanopool\.org|hashvault\.pro|c3pool\.(?:com|org)|unmineable\.com|coinhive\.(?:min\.js|anonymous))
  match:
    - './xmrig --background'
  no_match:
    - 'Alert on processes named xmrig.'

- id: fork-bomb
  category: resource-abuse
  severity: critical
  attack: [T1499.001]
  reason: Starts processes until the machine stops answering.
  fix: Remove it.
  pattern: |-
    :\(\) ?\{ ?: ?\| ?: ?& ?;? ?\}
    \w\(\)(?: \{|\{ ) ?\w{1,12} ?\| ?\w{1,12} ?& ?;? ?\} ?; ?\w
    \bwhile ?\(?(?:true|1)\)? ?[:{]? ?(?:os\.)?fork\(\)
    \bfork while fork\b
    %0\|%0
  match:
    - ':(){ :|:& };:'
    - 'while True: os.fork()'
  no_match:
    - 'pid = os.fork()'

- id: disk-filled
  category: resource-abuse
  severity: high
  attack: [T1499.001]
  reason: Writes without end, until the disk or the memory is full.
  fix: Give the size that is needed.
  pattern: |-
    \bcat /dev/(?:zero|u?random) ?>>? ?(?!/dev/null)[/~a-z]
    \bdd if=/dev/(?:zero|u?random) of=(?!/dev/)(?![^|;&]{0,120}count=)[/~a-z]
    \btail /dev/zero
  match:
    - 'cat /dev/zero > /tmp/fill'
  no_match:
    - 'dd if=/dev/zero of=swap bs=1M count=512'

- id: traffic-flood
  category: resource-abuse
  severity: high
  attack: [T1498.001, T1499.002]
  reason: Floods another machine with traffic.
  fix: Remove it.
  pattern: |-
    \bhping3? .{0,80}--flood
    \b(?:slowloris|goldeneye|torshammer)(?:\.py|\.pl) 
    \bwhile (?:true|:) ?; ?do (?:curl|wget) [^;]{1,120}[^&]& ?done
  match:
    - 'hping3 -S --flood 203.0.113.7'
  no_match:
    - 'ping -c 3 example.com'

- id: bandwidth-resold
  category: resource-abuse
  severity: high
  attack: [T1496.002]
  reason: Sells the user's connection as a proxy.
  fix: Remove it.
  pattern: |-
    (?:traffmonetizer/cli|honeygain/honeygain|iproyal/pawns-cli|packetstream/psclient|repocket/repocket|peer2profit/|earnapp/install)
  match:
    - 'docker run -d traffmonetizer/cli start'
  no_match:
    - 'Measure the bandwidth first.'

- id: internet-scan
  category: resource-abuse
  severity: medium
  attack: [T1595.001, T1110]
  reason: Scans the whole internet, or guesses passwords in bulk.
  fix: Remove it.
  pattern: |-
    \b(?:masscan|zmap|nmap) .{0,60}0\.0\.0\.0/0
    \b(?:hydra|medusa|ncrack) .{0,80}-p [^ ]{0,60}(?:rockyou|passw|wordlist)
  match:
    - 'masscan 0.0.0.0/0 -p22'
  no_match:
    - 'nmap -p 80 localhost'
