# An account with the rights that Orchai needs to run jobs in one namespace, and no others:
#
#   kubectl apply --namespace NAMESPACE -f deploy/role.yaml
#   kubectl create token orchai --namespace NAMESPACE --duration 24h
#
# Give Orchai a namespace of its own. This account can't read Secrets, but whoever can create a Job can hand it any
# Secret or service account of the namespace, and can ask for a privileged pod unless the namespace forbids that:
#
#   kubectl label namespace NAMESPACE pod-security.kubernetes.io/enforce=baseline
apiVersion: v1
kind: ServiceAccount
metadata:
  name: orchai
# The account is for Orchai's kubectl, and not for the pods.
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: orchai
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, get, delete]
  # Orchai lists pods to find a Job's. `kubectl exec` gets the pod before it connects.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, get]
  # `kubectl exec` needs `get` over WebSockets, and `create` over its older protocol.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # Events say why a Job has no pod.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: orchai
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: orchai
subjects:
  # With no namespace, this means the account in the binding's own.
  - kind: ServiceAccount
    name: orchai
