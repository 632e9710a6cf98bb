- id: code-invisible
  category: obfuscation
  severity: high
  attack: [T1027]
  reason: An invisible character or a lone carriage return in code can make an interpreter read something other than a person does.
  fix: Delete the character, or write it as an escape in an ordinary string.
  match:
    - "Run `python3 check.py`.\n-- check.py --\nadmin\u200b = True\n"
    - "Run `python3 check.py`.\n-- check.py --\n# a note\rprint('more')\n"
  no_match:
    - "Run `python3 check.py`.\n-- check.py --\ntext = input().replace('\u200b', '')\n"

- id: code-encoding
  category: obfuscation
  severity: high
  attack: [T1027]
  reason: In the encoding that the script declares, its bytes are other code than they are in UTF-8.
  fix: Save the script as UTF-8 and remove the declaration.
  match:
    - "Run `python3 check.py`.\n-- check.py --\n# coding: utf-7\n# a note+AAo-print('more')\n"
  no_match:
    - "Run `python3 check.py`.\n-- check.py --\n# -*- coding: utf-8 -*-\nprint('café')\n"
