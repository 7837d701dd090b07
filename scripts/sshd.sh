#!/bin/bash
# Starts a real sshd on 127.0.0.1:PORT, for tests and benchmarks: sshd.sh FOLDER PORT
#
# Its one account has the home folder FOLDER/home. The host `worker` of FOLDER/config logs in to it. It prints "ready"
# once it listens. When its input closes, it ends with every process that was started through it, like a machine that
# loses power. Started again with the same folder, it is the same machine.
set -eu
mkdir -p "$1/home"
sshd=$(realpath "$(dirname "$0")/../test-runners/.sshd/usr/sbin/sshd")
cd "$1"

for key in host-key user-key; do [ -e $key ] || ssh-keygen -q -t ed25519 -N '' -f $key; done
echo "worker $(cat host-key.pub)" >known-hosts
echo "worker:*:1000:1000::$PWD/home:/bin/bash" >passwd
cat >config <<END
Host worker
  HostName 127.0.0.1
  Port $2
  User worker
  HostKeyAlias worker
  IdentityFile "$PWD/user-key"
  IdentitiesOnly yes
  UserKnownHostsFile "$PWD/known-hosts"
  StrictHostKeyChecking yes
END
cat >sshd-config <<END
ListenAddress 127.0.0.1:$2
HostKey "$PWD/host-key"
AuthorizedKeysFile "$PWD/user-key.pub"
PidFile none
UsePAM no
StrictModes no
PasswordAuthentication no
SetEnv PATH=/usr/bin:/bin GIT_CONFIG_NOSYSTEM=1
END

# The account exists only in this mount namespace, and sshd runs as that ordinary user.
machine='mount --bind passwd /etc/passwd
  : >sshd.log
  unshare --user --map-user=1000 --map-group=1000 "$0" -D -e -f sshd-config 2>>sshd.log &
  until grep -q "Server listening" sshd.log; do kill -0 $! 2>/dev/null || { cat sshd.log >&2; exit 1; }; sleep 0.02; done
  echo ready
  read -r _ || true'
exec env -i PATH=/usr/bin:/bin unshare --user --map-root-user --mount --pid --fork --kill-child --mount-proc bash -c "$machine" "$sshd"
