name: skillcdr
description: Find out whether agent skills will clear, and what to change
branding:
  icon: shield
  color: green

inputs:
  path:
    description: The folder to search for skills
    default: .
  fail-on:
    description: The mildest verdict that fails the job (held, rejected or never)
    default: held
  changed-only:
    description: In a pull request, leave out the skills that it does not change
    default: "false"
  policy:
    description: The policy's path in the repository. It is read from the base branch
    default: .skillcdr/policy.yaml
  baseline:
    description: The baseline's path in the repository. It is read from the base branch
    default: .skillcdr/baseline.yaml

outputs:
  sarif:
    description: The path of the SARIF report
    value: ${{ steps.scan.outputs.sarif }}
  html:
    description: The path of the HTML report
    value: ${{ steps.scan.outputs.html }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        check-latest: true
        cache: false
    - name: Build skillcdr
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        CGO_ENABLED=0 GOWORK=off GOBIN="$RUNNER_TEMP/skillcdr-bin" go install ./cmd/skillcdr
        echo "$RUNNER_TEMP/skillcdr-bin" >>"$GITHUB_PATH"
    - name: Scan
      id: scan
      shell: bash
      env:
        SKILLS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        POLICY: ${{ inputs.policy }}
        BASELINE: ${{ inputs.baseline }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
      run: bash "$GITHUB_ACTION_PATH/deploy/ci/github.sh"
