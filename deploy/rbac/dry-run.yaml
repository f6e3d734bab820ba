# What `podfit check --live --server-dry-run` needs beside read-only.yaml.
#
# WARNING: RBAC cannot tell a dry run from a real request. By itself this role lets an account create any pod, and so
# reach every Secret and service account. The policy below refuses all but dry runs, and only for the account that it
# names. Put yours in both places that are marked, and apply the whole file.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podfit-dry-run-only
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  matchConditions:
    - name: is-podfit
      expression: request.userInfo.username == 'system:serviceaccount:ci:podfit'  # your account
  validations:
    - expression: has(request.dryRun) && request.dryRun
      message: this account may create pods only as a dry run
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podfit-dry-run-only
spec:
  policyName: podfit-dry-run-only
  validationActions: [Deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podfit-dry-run
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podfit-dry-run
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podfit-dry-run}
subjects:
  - {kind: ServiceAccount, namespace: ci, name: podfit}  # your account
