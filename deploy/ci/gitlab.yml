# A GitLab job that gates a repository of skills. Copy it into .gitlab-ci.yml.
skillcdr:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - (cd / && go install github.com/skillcdr/skillcdr/cmd/skillcdr@latest)
    # The policy and the baseline come from the target branch, so that a merge
    # request cannot loosen its own gate.
    - git fetch --quiet --depth=1 origin "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
    - |
      base=$(mktemp -d) flags=
      for kind in policy baseline; do
        if git cat-file blob "FETCH_HEAD:.skillcdr/$kind.yaml" >"$base/$kind.yaml" 2>/dev/null; then
          flags="$flags --$kind $base/$kind.yaml"
        fi
      done
    - rm -f skillcdr.json skillcdr.html
    - skillcdr scan . $flags --report gitlab=skillcdr.json --report html=skillcdr.html
  artifacts:
    when: always
    paths: [skillcdr.html]
    reports:
      codequality: skillcdr.json
