apiVersion: v1
kind: Namespace
metadata:
  name: ghotona
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Prometheus and Alertmanager ask for no password, so other namespaces are kept out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: this-namespace-only
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
