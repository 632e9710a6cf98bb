version: 1
exceptions:
  - rule: internal-wiki-link
    file: SKILL.md
    sha256: d3e7356d014e014df7a62de5718215acfe71475c27f7647019aa46bdf1361c39
    reason: Used only inside the company
