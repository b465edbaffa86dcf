#!/bin/sh
# jail.sh make ROOT RUNTIME PROGRAM...: a root whose /etc/ld.so.preload names the runtime, with the
#   programs in /bin. Only root can enter the folder around it, since a program may become set-uid.
# jail.sh run ROOT [--userspec=USER] COMMAND...: runs a command in it, with a /proc of its own.
set -eu
action=$1 root=$2
shift 2
case $action in
make)
  chmod 700 "$(dirname "$root")"
  umask 022
  mkdir -p "$root/bin" "$root/etc" "$root/proc"
  cp "$1" "$root/libsecheap.so.0"
  shift
  cp "$@" "$root/bin"
  ldd "$@" | grep -o '/[^ :]* (' | tr -d '(' | sort -u | xargs cp --parents -t "$root"
  echo /libsecheap.so.0 >"$root/etc/ld.so.preload"
  : >"$root/etc/secheap.conf"
  ;;
run)
  user=--userspec=0:0
  case $1 in --userspec=*) user=$1 && shift ;; esac
  exec timeout 60 unshare --mount --mount-proc="$root/proc" chroot "$user" "$root" "$@"
  ;;
esac
