- id: signature-voided
  category: structure
  severity: note
  attack: [T1553]
  reason: A signature covers the original bytes, so it does not hold for the rebuilt skill and is dropped.
  fix: Verify the signature on the original, before vetting it.
  match:
    - "Summarise the file.\n-- skill.oms.sig --\n{\"mediaType\": \"application/vnd.dev.sigstore.bundle.v0.3+json\"}\n"
  no_match:
    - "Summarise the file.\n-- email.sig --\nWith kind regards\n"

- id: document-macro
  category: unasked-execution
  severity: high
  attack: [T1204.002]
  reason: An office document holds macros, which run with the privileges of whoever opens it and are not analysed.
  fix: Save the document without macros.
  match: []
  no_match: []

- id: document-load
  category: unasked-execution
  severity: high
  attack: [T1204.002]
  reason: An office document loads a template, an object or data from elsewhere when it is opened, and that was not vetted.
  fix: Embed what the document needs, and break its links.
  match: []
  no_match: []
