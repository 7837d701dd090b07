# An example of a pod template. Orchai merges its own container into the first one here.
metadata:
  labels:
    team: platform
spec:
  nodeSelector:
    kubernetes.io/os: linux
  containers:
    - name: job
      # Enough for an agent and a small project's tests. Set them to what your builds need.
      resources:
        requests: { cpu: "1", memory: 2Gi }
        limits: { memory: 4Gi }
  # With a volume named `cache`, each job is sent only the code that is new. Every node must be able to mount it.
  # securityContext: { fsGroup: 1000 }
  # volumes:
  #   - { name: cache, persistentVolumeClaim: { claimName: orchai-cache } }
