#!/usr/bin/env bash
# The body of the GitHub Action; action.yml sets the variables.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/skillcdr.XXXXXX")
export SKILLCDR_HOME=$work/state # so that no policy is found unasked

# The policy and the baseline come from the base commit, so that a pull request
# cannot loosen its own gate.
git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$BASE"
flags=(--fail-on "$FAIL_ON")
from_base() {
  local found
  found=$(git ls-tree --full-tree --name-only "$BASE" -- "$2")
  if [ -n "$found" ]; then
    git cat-file blob "$BASE:$found" >"$work/$1.yaml"
    flags+=("--$1" "$work/$1.yaml")
  else
    echo "The base commit has no $2, so no $1 file applies."
  fi
}
from_base policy "$POLICY"
from_base baseline "$BASELINE"

# Without a base of its own, a run has nothing to compare with.
if [ "$CHANGED_ONLY" = true ] && [ "$BASE" != "$GITHUB_SHA" ]; then
  flags+=(--changed-since "$BASE")
fi

# Without the prefix, a folder that is missing could be taken for owner/repo.
[[ $SKILLS = /* ]] || SKILLS=./$SKILLS

printf 'sarif=%s\nhtml=%s\n' "$work/report.sarif" "$work/report.html" >>"$GITHUB_OUTPUT"
exec skillcdr scan "${flags[@]}" --format github --report "markdown=$GITHUB_STEP_SUMMARY" \
  --report "sarif=$work/report.sarif" --report "html=$work/report.html" -- "$SKILLS"
