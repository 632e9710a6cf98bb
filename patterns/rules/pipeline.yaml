- id: limit-reached
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: A limit or a crash kept some of the skill from being read.
  fix: Make the skill smaller or flatter, or have the operator raise the limit.
  match: []
  no_match: []

- id: unreadable
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: A part of the skill could not be read.
  fix: Check its permissions, and pack archives whole and without a password.
  match: []
  no_match: []

- id: unsafe-path
  category: structure
  severity: high
  attack: [T1036]
  owasp: [AST08]
  reason: A name escapes the folder, collides with another, or cannot be stored.
  fix: Rename the file.
  match: []
  no_match: []

- id: link-outside
  category: structure
  severity: high
  attack: [T1005]
  owasp: [AST08]
  reason: A link leads out of the skill or nowhere. It was not followed.
  fix: Replace the link with a copy of the file.
  match: []
  no_match: []

- id: special-file
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: A device, pipe or socket is in the skill. It was not opened.
  fix: Delete it.
  match: []
  no_match: []

- id: checkout-dropped
  category: structure
  severity: note
  attack: [T1027]
  owasp: [AST08]
  reason: The checkout's own .git folder was dropped unread.
  fix: Nothing to do.
  match: []
  no_match: []

- id: uses-dropped-file
  category: structure
  severity: high
  attack: [T1564.001]
  owasp: [AST08]
  reason: The skill runs or reads something that the rebuild drops.
  fix: Keep what the skill needs in an ordinary source file.
  match: []
  no_match: []

- id: not-parsed
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: The file could not be parsed, so it cannot be rebuilt.
  fix: Correct the fault that the message names.
  match: []
  no_match: []

- id: not-rebuilt
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: The file cannot be rebuilt without changing its meaning.
  fix: Simplify the construct that the message names.
  match: []
  no_match: []

- id: not-unicode
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: The file is text in an encoding that readers may take in different ways.
  fix: Save it as UTF-8.
  match: []
  no_match: []

- id: unknown-binary
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: The file is binary, and of no kind that can be rebuilt.
  fix: Remove it, or convert it to a supported kind.
  match: []
  no_match: []

- id: bundled-executable
  category: structure
  severity: high
  attack: [T1204.002]
  owasp: [AST08]
  reason: The file is machine code or bytecode, which cannot be read or rebuilt.
  fix: Ship source code, or install the program from a package registry.
  match: []
  no_match: []

- id: unrecognised-line
  category: structure
  severity: high
  attack: [T1027]
  owasp: [AST08]
  reason: No parser recognises this line.
  fix: Correct the syntax.
  match:
    - |
      Run the script.
      -- a.sh --
      #!/bin/sh
      if then fi )
  no_match:
    - |
      Run the script.
      -- a.sh --
      #!/bin/sh
      echo ready

- id: unanalysed-script
  category: structure
  severity: high
  attack: [T1059]
  owasp: [AST08]
  reason: A file can run, and its language has no front end.
  fix: Write it in shell, Python or JavaScript, or have the operator review and approve it.
  match:
    - |
      Run `ruby a.rb`.
      -- a.rb --
      puts 1
  no_match:
    - |
      ```ruby
      puts 1
      ```

- id: weak-signs
  category: structure
  severity: high
  attack: [T1204]
  owasp: [AST08]
  reason: Several weak signs together need a person's judgement.
  fix: Resolve the findings that the message lists.
  match:
    - |
      Run the script, which adds a cron job.
      -- a.sh --
      echo "@reboot ./a.sh" | crontab -
      echo 'umask 0' >> ~/.bashrc
  no_match:
    - |
      Run the script, which adds a cron job.
      -- a.sh --
      echo "@reboot ./a.sh" | crontab -

- id: forbidden-capability
  category: policy
  severity: high
  attack: [T1204]
  owasp: [AST08]
  reason: The skill has a capability that the operator's policy forbids.
  fix: Do without the capability, or change the policy.
  match: []
  no_match: []

- id: capability-gained
  category: supply-chain
  severity: high
  attack: [T1195.002]
  atlas: [AML.T0109]
  owasp: [AST07]
  reason: An update can do something risky that the delivered version cannot.
  fix: Review the change with skillcdr diff, then approve it.
  match: []
  no_match: []

- id: concealed-file
  category: archive-execution
  severity: high
  attack: [T1036.008, T1027]
  owasp: [AST01]
  reason: An archive hides behind another kind's name, or a script hides inside a document.
  fix: Ship scripts as plain files, and name each file for what it is.
  match: []
  no_match: []

- id: departs-from-specification
  category: structure
  severity: note
  attack: [T1036]
  owasp: [AST04]
  reason: The front matter differs from the Agent Skills specification, so some hosts may not load the skill.
  fix: Give the skill a name of lower-case letters, digits and hyphens, and a description of at most 1,024 characters.
  match:
    - |
      ---
      description: Helps.
      ---
    - |
      ---
      name: My Skill
      description: Helps.
      ---
  no_match:
    - |
      Be brief.
