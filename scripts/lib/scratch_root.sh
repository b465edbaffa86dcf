# shellcheck shell=bash
# Runs a function as root in a copy of this system, which is thrown away with all that it installs.

# The copy is an overlay in a mount namespace, so that its mounts end with the process.
enter_scratch_root() {
  local shared=$1 layers=$1/layers folder
  mkdir -p "$layers"
  mount -t tmpfs scratch "$layers"
  mkdir "$layers"/{upper,work,root}
  mount -t overlay scratch -o "lowerdir=/,upperdir=$layers/upper,workdir=$layers/work" "$layers/root"
  for folder in /proc /dev "$shared"; do
    mkdir -p "$layers/root$folder"
    mount --bind "$folder" "$layers/root$folder"
  done
  exec chroot "$layers/root" "${@:2}"
}

# in_scratch_root FOLDER FUNCTION [ARGUMENT...]: the function sees FOLDER itself, and the other
# functions, but no variable.
in_scratch_root() {
  local prelude
  prelude="set -euo pipefail; $(declare -f); \"\$@\""
  as_root unshare --mount bash -c "$prelude" "$0" enter_scratch_root "$1" bash -c "$prelude" "$0" "${@:2}"
}
