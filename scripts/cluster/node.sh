#!/bin/bash
# Starts Kubernetes, prints "ready" or "failed", and waits for its input to close. It is the first process of its
# namespace, so the kernel ends all the others with it.
set -eu

await() {
  local deadline=$((SECONDS + 120))
  until "$@" &>await.log; do
    if ((SECONDS > deadline)); then
      echo "Timed out: $*" >&2
      return 1
    fi
    sleep 0.3
  done
}

prepare_namespaces() {
  ip link set lo up
  # The kubelet and containerd write to fixed paths. Pods' files go to the disk, as on a real node.
  mkdir lib
  mount --bind lib /var/lib
  for folder in /var/log /tmp /opt /usr/libexec; do mount -t tmpfs tmpfs $folder; done
  mount --make-rshared /
}

# write_kubeconfig FILE TOKEN
write_kubeconfig() {
  cat >"$1" <<END
apiVersion: v1
kind: Config
current-context: orchai
contexts:
  - { name: orchai, context: { cluster: test, user: test, namespace: orchai } }
users:
  - { name: test, user: { token: "$2" } }
clusters:
  - name: test
    cluster:
      server: https://127.0.0.1:6443
      certificate-authority-data: $(base64 -w0 certs/apiserver.crt)
END
}

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  openssl genrsa -out accounts.key 2048 2>/dev/null
  etcd --data-dir /run/etcd --listen-peer-urls http://127.0.0.1:2380 \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 &>etcd.log &
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer https://cluster.test --service-cluster-ip-range 10.0.0.0/24 \
    --kubelet-preferred-address-types InternalIP &>apiserver.log &
  await test -s certs/apiserver.key
  write_kubeconfig "$KUBECONFIG" "$token"
  await kubectl get --raw /readyz
  # With the default rates, a benchmark of many Jobs would measure the throttling.
  local common=(--kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0)
  kube-controller-manager "${common[@]}" --kube-api-qps 1000 --kube-api-burst 2000 \
    --service-account-private-key-file accounts.key --root-ca-file certs/apiserver.crt &>controllers.log &
  kube-scheduler "${common[@]}" --kube-api-qps 1000 --kube-api-burst 2000 &>scheduler.log &
}

# One layer, in the format of `docker save`. The pod template mounts /usr, where the links lead. BusyBox is for the
# container that holds each pod's namespaces, which gets no mounts.
build_image() {
  mkdir -p image/root/{etc,usr}
  mkdir -m 1777 image/root/tmp
  for folder in bin sbin lib lib64; do ln -s usr/$folder image/root/$folder; done
  echo 'root:x:0:0::/root:/bin/sh' >image/root/etc/passwd
  echo 'root:x:0:' >image/root/etc/group
  cp "$(find /run/tools/debian -type f -path '*/bin/busybox')" image/root
  tar -C image/root -cf image/layer.tar .
  cat >image/config.json <<END
{ "architecture": "$(dpkg --print-architecture)", "os": "linux",
  "config": { "Env": ["PATH=/usr/bin"], "Cmd": ["/busybox", "sleep", "inf"] },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum <image/layer.tar | cut -c-64)"] } }
END
  echo "[{ \"Config\": \"config.json\", \"RepoTags\": [\"$IMAGE\"], \"Layers\": [\"layer.tar\"] }]" >image/manifest.json
  tar -C image -cf image.tar manifest.json config.json layer.tar
}

start_containerd() {
  # Pods use the node's network, but the node is not ready without such a file.
  mkdir cni
  echo '{ "cniVersion": "0.3.1", "name": "lo", "type": "loopback" }' >cni/lo.conf
  cat >containerd.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$IMAGE"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
cni.conf_dir = "$PWD/cni"
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
# An unprivileged user may have 200 kernel keys, and each pod would take two.
options.NoNewKeyring = true
END
  containerd -c containerd.toml &>containerd.log &
  build_image
  await ctr version
  ctr -n k8s.io images import image.tar
}

start_kubelet() {
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
maxPods: 250
kubeAPIQPS: 1000
kubeAPIBurst: 2000
eventRecordQPS: 1000
eventBurst: 2000
# An unprivileged user has no right over cgroups, swap or the firewall.
featureGates: { KubeletInUserNamespace: true }
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
makeIPTablesUtilChains: false
resolvConf: ""
# A full disk on this machine must not evict pods, or delete the image, which can't be pulled again.
localStorageCapacityIsolation: false
evictionHard: { memory.available: 1Mi }
imageGCHighThresholdPercent: 100
# Nothing outside can reach this loopback.
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
END
  kubelet --config kubelet.yaml --kubeconfig "$KUBECONFIG" --hostname-override 127.0.0.1 &>kubelet.log &
}

add_account() {
  kubectl create namespace orchai
  kubectl create -f /run/deploy/role.yaml
  local token
  token=$(kubectl create token orchai --duration 24h)
  write_kubeconfig orchai.kubeconfig "$token"
}

# A new node is tainted until it is ready.
node_takes_pods() {
  [ "$(kubectl get node 127.0.0.1 -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}{.spec.taints}')" = True ]
}

export KUBECONFIG=$PWD/admin.kubeconfig
(
  trap 'tail -n 15 ./*.log >&2; echo failed >&3' EXIT
  prepare_namespaces
  start_containerd
  start_control_plane
  start_kubelet
  add_account
  # No pod is admitted to a namespace before this account exists.
  await kubectl get serviceaccount default
  await node_takes_pods
  trap - EXIT
  echo ready >&3
) 3>&1 >start.log &
read -r _ || true
