- id: patterns-unchecked
  category: structure
  severity: high
  attack: [T1027]
  reason: The text is so dense with the words that rules look for that matching passed its budget, and the rest of it is unchecked.
  fix: Remove the list of keywords, or the repeated filler.
  match: []
  no_match: []
