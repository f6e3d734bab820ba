# Takes a snapshot each hour, and pushes it as cluster.json.gz to the branch podfit-snapshot of a Git repository, where
# the recipes in ci/ fetch it. The branch is replaced each time, so it gathers no history.
#
# Use a private repository that holds nothing else: the cluster gets a token that can write to it. Put in your own
# image, built from podfit's Dockerfile, in both places. Then:
#
#   kubectl create namespace ci
#   kubectl create secret generic podfit-snapshot -n ci --from-file=url=FILE  # it holds https://USER:TOKEN@HOST/PATH
#   kubectl apply -f deploy/rbac/read-only.yaml -f deploy/snapshot-cronjob.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podfit-snapshot
  namespace: ci
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podfit-snapshot
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podfit-read-only}
subjects:
  - {kind: ServiceAccount, namespace: ci, name: podfit-snapshot}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: podfit-snapshot
  namespace: ci
spec:
  schedule: 17 * * * *
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 1800
  jobTemplate:
    spec:
      activeDeadlineSeconds: 1500
      backoffLimit: 2
      template:
        metadata:
          labels: {app.kubernetes.io/name: podfit-snapshot}
        spec:
          serviceAccountName: podfit-snapshot
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          initContainers:
            - name: take
              image: registry.example/podfit:TAG
              command: [podfit, snapshot, cluster.json.gz]
              workingDir: /run/podfit/work
              volumeMounts:
                - {name: work, mountPath: /run/podfit/work}
              resources: &resources
                requests: {cpu: 100m, memory: 512Mi, ephemeral-storage: 1Gi}
                limits: {memory: 512Mi, ephemeral-storage: 1Gi}
              securityContext: &confined
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
          containers:
            - name: push
              image: registry.example/podfit:TAG
              command:
                - sh
                - -euc
                - |
                  # git refuses a repository in a folder that is not its user's, as the volume's own is.
                  git init --quiet --initial-branch podfit-snapshot repository
                  mv cluster.json.gz repository
                  cd repository
                  git add cluster.json.gz
                  git -c user.name=podfit -c user.email= commit --quiet --message "Take a snapshot"
                  git push --quiet --force "$(cat /run/podfit/remote/url)" podfit-snapshot
              workingDir: /run/podfit/work
              volumeMounts:
                - {name: work, mountPath: /run/podfit/work}
                - {name: remote, mountPath: /run/podfit/remote, readOnly: true}
              resources: *resources
              securityContext: *confined
          volumes:
            - name: work
              emptyDir: {}
            - name: remote
              secret: {secretName: podfit-snapshot}
