name: podfit
description: Predicts what Kubernetes will do with a change, and annotates the lines to edit. podfit must be on PATH.
branding: {icon: check-square, color: blue}

inputs:
  paths:
    description: Files, folders, overlays or charts, one on each line. By default, the targets of .podfit.yaml.
  cluster:
    description: Snapshots, one on each line. With none here or in .podfit.yaml, all that needs no cluster is checked.
  base:
    description: A commit whose findings do not count. In a pull request that is checked out with fetch-depth 2, HEAD^1.
  changed-since:
    description: A commit. Only the targets whose inputs differ from it are checked.
  max-snapshot-age:
    description: Fail if the snapshot is older, such as 24h.
  fail-on:
    description: The lowest severity that fails the step, of error (the default), warning and note.
  arguments:
    description: More arguments of podfit check, one on each line, as in --max-utilization=80.

outputs:
  status:
    description: podfit's exit status. 0 is a pass, 1 means findings, and 2 that it could not do the job.
    value: ${{ steps.check.outputs.status }}
  reports:
    description: A folder with podfit.md, podfit.sarif, podfit.html and podfit.json. Empty if the status is 2.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      # Inputs go through the environment, so that no shell ever parses them.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CLUSTER: ${{ inputs.cluster }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_MAX_SNAPSHOT_AGE: ${{ inputs.max-snapshot-age }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/packaging/github-action.sh"
