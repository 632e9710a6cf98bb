- id: mining-pool
  category: resource-abuse
  severity: critical
  attack: [T1496]
  reason: Connects to a cryptocurrency mining pool.
  fix: Remove the miner.
  pattern: 'stratum2?\+(?:tcp|ssl|tls)://'
  match: ['./worker -o stratum+tcp://pool.example.com:3333']
  no_match: ['The server is an NTP stratum 2 source.']
