# Lets Orchai's pods use DNS and HTTPS to public addresses, and nothing else:
#
#   kubectl apply --namespace NAMESPACE -f deploy/network-policy.yaml
#
# It has no effect unless the cluster's network plugin enforces policies. Add a rule for each private service that
# jobs need, such as a package mirror. If the cluster's own addresses are public, add them to the exceptions.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: orchai
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/managed-by: orchai
  # No rule lets anything in. Orchai needs none, as `kubectl exec` doesn't use the pod's network.
  policyTypes: [Ingress, Egress]
  egress:
    # The usual labels of a cluster's DNS. A DNS cache on each node needs a rule for its address.
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 10.0.0.0/8
              - 172.16.0.0/12
              - 192.168.0.0/16
              - 100.64.0.0/10 # Shared addresses, which some clusters and VPNs use.
              - 169.254.0.0/16 # Link-local, where clouds hand out a node's credentials.
        # IPv6's public range. Its private and link-local ranges lie outside it.
        - ipBlock:
            cidr: 2000::/3
      ports:
        - { protocol: TCP, port: 443 }
