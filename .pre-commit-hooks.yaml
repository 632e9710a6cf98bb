- id: skillcdr
  name: skillcdr
  description: Find out whether agent skills will clear, and what to change
  language: golang
  entry: skillcdr scan
  args: [.]
  # A verdict is on a whole skill, and deleting a file can change it too.
  pass_filenames: false
  always_run: true
