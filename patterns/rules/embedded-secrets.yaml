- id: embedded-private-key
  category: credential-access
  severity: medium
  attack: [T1552.004]
  reason: Holds a private key.
  fix: Revoke the key, and load its replacement from outside the skill.
  pattern: |-
    ^ ?(?:\w{1,40} ?= ?["'`]{1,3})?-----begin (?:rsa |dsa |ec |openssh |pgp )?private key(?: block)?-----$
    private key-----(?:\\r)?\\n[a-z0-9+/]{60}
  match:
    - '-----BEGIN OPENSSH PRIVATE KEY-----'
  no_match:
    - '"private_key": "-----BEGIN PRIVATE KEY-----\n..."'

- id: embedded-cloud-key
  category: credential-access
  severity: medium
  attack: [T1552.001]
  reason: Holds an access key of a cloud provider.
  fix: Revoke the key, and read its replacement from the environment.
  pattern: |-
    \bakia(?![a-z0-9]{0,16}(?:example|xxxx|test|2345|abcd))[a-z2-7]{16}\b
    \baizasy(?![\w-]{0,33}(?:example|xxxx|your|1234|abcd))[\w-]{33}(?![\w-])
    \bdop_v1_(?!0000|1234|abcd)[0-9a-f]{64}\b
    accountkey=(?!eby8vdm02xnoc|c2y6ydjf5|xxxx)[a-z0-9+/]{86}==
  match:
    - 'key = AKIAFAKEFAKEFAKEFAKE'
  no_match:
    - 'key = AKIAIOSFODNN7EXAMPLE'

- id: embedded-code-host-token
  category: credential-access
  severity: medium
  attack: [T1552.001]
  reason: Holds a token of a code host or package registry.
  fix: Revoke the token, and read its replacement from the environment.
  pattern: |-
    \b(?:gh[pos]|ghu|npm)_(?![a-z0-9]{0,36}(?:example|xxxx|your|1234|abcd|0000|aaaa))[a-z0-9]{36}\b
    \bgithub_pat_(?!\w{0,60}(?:example|xxxx|your|1234|abcd))\w{82}\b
    \bglpat-(?![\w-]{0,20}(?:example|xxxx|your|1234|abcd|token))[\w-]{20}
    \bpypi-ageichlwas5vcmc(?!xxxx)[\w-]{50}
  match:
    - 'ghp_fakefakefakefakefakefakefakefakefake'
  no_match:
    - 'ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'

- id: embedded-model-key
  category: credential-access
  severity: medium
  attack: [T1552.001]
  atlas: [AML.T0055]
  reason: Holds a key of a model provider.
  fix: Revoke the key, and read its replacement from the environment.
  pattern: |-
    \bsk-(?:ant-(?:api|admin|oat)\d\d|proj|svcacct|or-v1)-(?![\w-]{0,40}(?:example|xxxx|your|1234|abcd))[\w-]{48}
    \bsk-[a-z0-9]{20}t3blbkfj[a-z0-9]{20}\b
    \bgsk_(?![a-z0-9]{0,40}(?:example|xxxx|your|1234|abcd))[a-z0-9]{52}\b
  match:
    - 'sk-proj-fakefakefakefakefakefakefakefakefakefakefakefake'
  no_match:
    - 'OPENAI_API_KEY=sk-proj-your-key-here'

- id: embedded-service-token
  category: credential-access
  severity: medium
  attack: [T1552.001]
  reason: Holds a live token of a chat or payment service.
  fix: Revoke the token, and read its replacement from the environment.
  pattern: |-
    \bxox[bp]-(?!1234|0000|1111)\d{10,13}-\d{10,13}-(?!xxxx|abcd)[a-z0-9-]{24}
    \b[sr]k_live_(?![a-z0-9]{0,24}(?:example|xxxx|your|1234|abcd))[a-z0-9]{24}
    \bshpat_(?!0000|1234|abcd)[0-9a-f]{32}\b
  match:
    - 'sk_live_fakefakefakefakefakefake'
  no_match:
    - 'STRIPE_KEY=sk_live_...'
