# Gates pull requests on GitHub: annotations, a job summary, code scanning, and one comment that is kept up to date.
# Copy it to .github/workflows/podfit.yml, and fill in:
#
#   REGISTRY/podfit:TAG   the image that you built from podfit's Dockerfile
#   OWNER/podfit@COMMIT   your copy of podfit's repository
#   PODFIT_SNAPSHOT_URL   a secret: the URL, with a token that only reads, to which deploy/snapshot-cronjob.yaml pushes
name: podfit
on: pull_request
permissions: {}
concurrency:
  group: podfit-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    permissions: {contents: read}
    container:
      image: REGISTRY/podfit:TAG
      options: --user root  # the runner's folders are not open to the image's own user
    outputs:
      reports: ${{ steps.podfit.outputs.reports }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2  # HEAD is the merge, and HEAD^1 the branch that it goes into
          persist-credentials: false
      - name: Fetch the snapshot
        id: snapshot
        env:
          PODFIT_SNAPSHOT_URL: ${{ secrets.PODFIT_SNAPSHOT_URL }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          folder=$(mktemp -d)
          git clone --quiet --depth 1 --branch podfit-snapshot "$PODFIT_SNAPSHOT_URL" "$folder"
          rm -rf "$folder/.git"  # it holds the URL
          echo "file=$folder/cluster.json.gz" >>"$GITHUB_OUTPUT"
      - id: podfit
        uses: OWNER/podfit@COMMIT
        with:
          paths: deploy
          cluster: ${{ steps.snapshot.outputs.file }}
          max-snapshot-age: 24h
          base: HEAD^1
      - if: ${{ !cancelled() && steps.podfit.outputs.reports != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: podfit
          path: ${{ steps.podfit.outputs.reports }}

  # A job of its own, so that the token which can write is never near the rendering of a pull request's files.
  publish:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions: {actions: read, contents: read, pull-requests: write, security-events: write}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: ${{ needs.check.outputs.reports != '' }}
        uses: actions/download-artifact@v4
        with:
          name: podfit
          path: ${{ runner.temp }}/podfit
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        shell: bash
        run: |
          issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
          report=$RUNNER_TEMP/podfit/podfit.md
          body=$RUNNER_TEMP/comment.md
          echo '<!-- podfit -->' >"$body"
          if [[ -f $report ]]; then
            cat "$report" >>"$body"
          else
            # The verdict on an earlier push must not stand.
            printf '### ❌ podfit could not do the job\n\nThe log of the job says why.\n' >>"$body"
          fi
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- podfit -->"))) | .id'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [[ -n $id ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$body"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$body"
          fi
      # A private repository needs GitHub's code scanning for this step. Remove it if you have none.
      - if: ${{ needs.check.outputs.reports != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/podfit/podfit.sarif
          category: podfit
