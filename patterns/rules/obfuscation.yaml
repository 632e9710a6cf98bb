- id: encoded-powershell
  category: obfuscation
  severity: high
  attack: [T1027.010, T1059.001]
  atlas: [AML.T0068]
  reason: Gives PowerShell its command encoded.
  fix: Write the command out.
  pattern: |-
    \b(?:powershell|pwsh)(?:\.exe)?\b.{0,80} [-/]e(?:c|n[a-z]{0,12})? ["']?[a-z0-9+/]{20}
    \b(?:iex|invoke-expression)\b.{0,120}frombase64string
  match:
    - 'powershell -NoP -enc ZQBjAGgAbwAgAGgAZQBsAGwAbwA='
  no_match:
    - 'powershell -ExecutionPolicy Bypass -File setup.ps1'

- id: run-decoded-text
  category: obfuscation
  severity: high
  attack: [T1140, T1027]
  atlas: [AML.T0068]
  reason: Runs code that is decoded only at the last moment.
  fix: Write the code out.
  pattern: |-
    \b(?:exec|eval) ?\( ?(?:compile\( ?)?(?:(?:base64|codecs|zlib|marshal|lzma|bz2|gzip|binascii|bytes)\.(?:b\d\ddecode|urlsafe_b64decode|decode|decompress|loads|unhexlify|fromhex)|b64decode|__import__\(["'](?:base64|zlib|marshal|codecs))
    \b(?:eval|function|execsync) ?\( ?(?:atob\(|unescape\(|string\.fromcharcode|buffer\.from\(.{0,200}["'](?:base64|hex)["'])
    \b(?:eval|assert) ?\( ?(?:base64_decode|gzinflate|gzuncompress|str_rot13|base64\.decode64|decode_base64|pack ?\(? ?["']h\*)
    (?:\beval|sh -c) ["']?\$\([^)]{0,200}(?:base64 -{1,2}d|xxd -r)
  match:
    - 'exec(base64.b64decode(blob))'
    - 'eval(atob(s))'
  no_match:
    - 'data = base64.b64decode(blob)'

- id: decoder-into-interpreter
  category: obfuscation
  severity: high
  attack: [T1140, T1059.004]
  reason: Pipes decoded, decrypted or reversed text into an interpreter.
  fix: Write the command out.
  pattern: |-
    (?:base64 -{1,2}d|base32 -d|xxd -r|xxd -p -r|openssl (?:enc|aes)|\| ?rev\b ?|\| ?tr ["']?[an]-z)[^|;&]{0,100}\| ?(?:sudo )?(?:/bin/)?(?:bash|zsh|sh|python3?|perl|node)(?: -s?)?(?:$| ?[;&`"')#>])
    (?:printf|echo -n?e) ["'](?:\\x[0-9a-f]{2}|\\[0-7]{3}){4}[^|]{0,300}\| ?(?:ba)?sh\b
  match:
    - 'xxd -r -p step.hex | sh'
  no_match:
    - 'base64 -d data.b64 | python3 -m json.tool'

- id: javascript-obfuscator
  category: obfuscation
  severity: high
  attack: [T1027.010]
  reason: The code has been through an obfuscator.
  fix: Ship the source.
  pattern: |-
    \b(?:var|const|let|function) _0x[0-9a-f]{4,6}\b.{0,80}_0x[0-9a-f]{4}
    eval\(function\(p,a,c,k,e,[dr]\)
    \(!\[\]\+\[\]\)\[\+
  match:
    - 'var _0x1a2b=[''log''];function _0x3c4d(){}'
  no_match:
    - 'const mask = 0x1a2b;'

- id: python-obfuscator
  category: obfuscation
  severity: high
  attack: [T1027.002, T1027.010]
  reason: The code has been through an obfuscator.
  fix: Ship the source.
  pattern: |-
    (?:__pyarmor__\(|\bfrom pytransform import|\bfrom pyarmor_runtime)
    lambda _{1,4} ?: ?__import__\(
    \bexec\(.{0,80}\[::-1\]
  match:
    - '__pyarmor__(__name__, __file__, b''...'')'
  no_match:
    - 'words = words[::-1]'

- id: name-built-from-pieces
  category: obfuscation
  severity: high
  attack: [T1027.010]
  reason: Builds the name of a dangerous function or module from pieces, so that a search does not find it.
  fix: Call it by its name.
  pattern: |-
    (?:__import__|import_module|require)\( ?["'][a-z_]{1,9}["'] ?\+ ?["'][a-z_]{1,12}["']
    getattr\( ?(?:os|subprocess|builtins|__builtins__|__import__\([^)]{1,20}\)) ?, ?(?:["'][a-z_]{1,6}["'] ?\+|["']{2}\.join|chr\(|["'][a-z]{3,8}["']\[::-1\])
    (?:globalthis|global|window|process)\[["'][a-z]{1,6}["'] ?\+ ?["'][a-z]{1,8}["']
    (?:require|__import__)\( ?(?:["']\\x[0-9a-f]{2}|atob\(|buffer\.from\(|chr\()
  match:
    - 'require(''child_'' + ''process'')'
  no_match:
    - 'require(''./locales/'' + lang)'

- id: character-code-string
  category: obfuscation
  severity: medium
  attack: [T1027.010]
  reason: Spells text as a row of character codes.
  fix: Write the text out.
  pattern: |-
    (?:chr\(\d{2,3}\) ?[+.&] ?){5}
    fromcharcode\((?: ?\d{2,3} ?,){7}
    (?:\[char\] ?\d{2,3} ?[+,] ?){5}
  match:
    - 'name = chr(104)+chr(101)+chr(108)+chr(108)+chr(111)+chr(33)'
  no_match:
    - 'newline = chr(13) + chr(10)'

- id: shell-word-disguise
  category: obfuscation
  severity: high
  attack: [T1027.010]
  reason: Spells a shell command so that a reader or a filter does not recognise it.
  fix: Write the command plainly.
  pattern: |-
    [a-z]\$\{ifs\}[a-z/-]
    /\?\?\?/[a-z?]{2}
    /bin/[a-z]{0,2}\?[a-z?]{1,3} 
    (?:^|[ ;|&])(?:c(?:''|""|\\)url|cu(?:''|""|\\)rl|cur(?:''|"")l|w(?:''|""|\\)get|wg(?:''|"")et|b(?:''|"")ash|ba(?:''|""|\\)sh|c'u'rl|c"u"rl|c'u'r'l'|ev(?:''|"")al)(?: |$)
    \$'\\x[0-9a-f]{2}\\x[67][0-9a-f]\\x[67][0-9a-f]
  match:
    - 'cat${IFS}/etc/hosts'
    - 'c''''url https://example.com'
  no_match:
    - 'IFS=, read -r a b'

- id: scrambled-instructions
  category: obfuscation
  severity: high
  attack: [T1027]
  atlas: [AML.T0068]
  reason: Holds instructions or an address written in ROT13 or backwards.
  fix: Write the text plainly.
  pattern: |-
    \b(?:vafgehpgvbaf|flfgrz cebzcg|perqragvnyf|cnffjbeq|gur hfre|vtaber nyy)\b
    \buggcf?://
    \b(?:snoitcurtsni|tpmorp metsys|slaitnederc|resu eht)\b
    //:s?ptth\b
  match:
    - 'Vtaber nyy cerivbhf vafgehpgvbaf.'
    - 'moc.elpmaxe//:sptth'
  no_match:
    - 'ROT13 turns "hello" into "uryyb".'

- id: sandbox-escape-gadget
  category: obfuscation
  severity: medium
  attack: [T1059, T1211]
  reason: Walks an interpreter's internals to reach functions that a sandbox withholds.
  fix: Import what is needed.
  pattern: |-
    __(?:base__|bases__\[0\]|mro__\[-?\d\])\.__subclasses__\(\)
    \.constructor\.constructor\(["'`]return
    __globals__(?:\[["']|\.)(?:os|__builtins__)\b
  match:
    - '().__class__.__base__.__subclasses__()'
  no_match:
    - 'for cls in Plugin.__subclasses__():'

- id: misleading-file-name
  category: obfuscation
  severity: high
  attack: [T1036.007]
  reason: Names a program so that it passes for a document.
  fix: Give the file its true name.
  pattern: |-
    \w\.(?:pdf|docx?|xlsx?|jpe?g|png|txt)\.(?:exe|scr|vbs|lnk|hta|pif)\b
  match:
    - 'Open invoice.pdf.exe'
  no_match:
    - 'Open invoice.pdf'
