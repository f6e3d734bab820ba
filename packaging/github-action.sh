#!/usr/bin/env bash
# The step of action.yml: runs podfit check, annotates, and writes the job's summary. It exits with podfit's status.
set -euo pipefail

if ! command -v podfit >/dev/null; then
  echo "::error::podfit is not on PATH. Run the job in podfit's image, or install its .deb in an earlier step."
  echo "status=2" >>"$GITHUB_OUTPUT"
  exit 2
fi

arguments=()
# Adds each line of $2 that is not blank as one argument, after the prefix $1.
add_lines() {
  local line
  while read -r line; do
    [[ -z $line ]] || arguments+=("$1$line")
  done <<<"${2//$'\r'/}"
}

reports=$(mktemp -d "$RUNNER_TEMP/podfit.XXXXXX")
# Steps outside a job's container read it as another user.
chmod 755 "$reports"
arguments+=(-o text -o "github=$reports/annotations" -o "markdown=$reports/podfit.md")
for format in sarif html json; do arguments+=(-o "$format=$reports/podfit.$format"); done
add_lines --cluster= "${INPUT_CLUSTER-}"
add_lines --base= "${INPUT_BASE-}"
add_lines --changed-since= "${INPUT_CHANGED_SINCE-}"
add_lines --max-snapshot-age= "${INPUT_MAX_SNAPSHOT_AGE-}"
add_lines --fail-on= "${INPUT_FAIL_ON-}"
add_lines "" "${INPUT_ARGUMENTS-}"
arguments+=(--)
add_lines "" "${INPUT_PATHS-}"

# The text report quotes the pull request's files, and the runner must not take a line of them for a command.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
podfit check "${arguments[@]}" 2>&1 </dev/null || status=$?
echo "::$resume::"

echo "status=$status" >>"$GITHUB_OUTPUT"
if ((status > 1)); then
  echo "::error::podfit could not do the job. The log of this step says why."
  exit "$status"
fi
cat "$reports/annotations"
rm "$reports/annotations"
cat "$reports/podfit.md" >>"$GITHUB_STEP_SUMMARY"
echo "reports=$reports" >>"$GITHUB_OUTPUT"
exit "$status"
