#!/bin/bash
# The part of the cluster's start that needs root. cluster.mjs runs it in mount and pid namespaces of its own, with the
# folders that pods may see as arguments. It runs node.sh as an unprivileged user, in further namespaces.
set -eu

# That user may have no way into the repository, in root's home for example, so what it needs is put under /run.
mount -t tmpfs -o "mode=755,uid=$FIRST_UID,gid=$FIRST_UID" tmpfs /run
share() {
  mkdir -p "$2"
  mount --bind -o "${3:-ro}" "$1" "$2"
}
umask 022
share "$TOOLS" /run/tools
share scripts/cluster /run/scripts
share deploy /run/deploy
n=0
for folder in "$@"; do share "$folder" "/run/shared/$((n++))"; done
chown "$FIRST_UID:$FIRST_UID" "$STATE"
share "$STATE" /run/cluster rw
cd /run/cluster

# Only a process outside a user namespace can give it a range of ids, so this waits for cluster.mjs to do that.
# /proc is still the machine's, so it gives the process id that cluster.mjs knows.
# There is no `exec`: as the first process of its namespace, this shell has to collect the orphans.
setpriv --reuid "$FIRST_UID" --regid "$FIRST_UID" --clear-groups \
  env -i HOME=/run/cluster IMAGE="$IMAGE" \
  PATH=/run/tools/conda/bin:/run/tools/debian/usr/bin:/run/tools/debian/usr/sbin:/usr/sbin:/usr/bin:/sbin:/bin \
  unshare --user sh -c 'read -r pid _ </proc/self/stat && echo "$pid needs ids" && read -r _ &&
    exec unshare --net --mount --uts --ipc --pid --fork --kill-child --mount-proc bash /run/scripts/node.sh'
