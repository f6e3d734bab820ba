# Gates merge requests on GitLab, with a code quality report and a test report. Include it from .gitlab-ci.yml, and
# fill in:
#
#   REGISTRY/podfit:TAG   the image that you built from podfit's Dockerfile
#   PODFIT_SNAPSHOT_URL   a masked variable: the URL, with a token that only reads, to which
#                         deploy/snapshot-cronjob.yaml pushes
podfit:
  image:
    name: REGISTRY/podfit:TAG
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"  # the merge base may be any number of commits back
  script:
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
    - snapshot=$(mktemp -d)
    - git clone --quiet --depth 1 --branch podfit-snapshot "$PODFIT_SNAPSHOT_URL" "$snapshot"
    # The first is set only where the pipeline runs on the merged result.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - >-
      podfit check deploy --cluster "$snapshot/cluster.json.gz" --max-snapshot-age 24h --base "$base"
      -o text -o gitlab=podfit-quality.json -o junit=podfit-junit.xml -o html=podfit.html
  artifacts:
    when: always
    expose_as: podfit
    paths: [podfit.html]
    reports:
      codequality: podfit-quality.json
      junit: podfit-junit.xml
