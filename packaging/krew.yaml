# A template of a manifest for krew. Fill in VERSION, SHA256 and TARBALL_URL from the tarball that cpack made. To try
# it before the tarball is published:
#
#   kubectl krew install --manifest=podfit.yaml --archive=TARBALL
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: podfit
spec:
  version: vVERSION
  shortDescription: Predict what a change will do before you apply it
  description: |
    Tells what the pods of a change will really ask for, whether they run, why
    not, and which edit makes them run. It never changes a cluster.
  caveats: |
    This build needs the shared libraries of Debian 12:
      apt-get install libcurl4 libfmt9 libmimalloc2.0 libsimdjson14 libssl3 libutf8proc2 libyaml-0-2
    For completion, link kubectl_complete-podfit to kubectl-podfit in a folder on PATH.
  platforms:
    - selector:
        matchLabels: {os: linux, arch: amd64}
      uri: TARBALL_URL
      sha256: SHA256
      bin: podfit
      files:
        - {from: podfit-*/bin/podfit, to: .}
        - {from: podfit-*/share/doc/podfit/LICENSE, to: .}
