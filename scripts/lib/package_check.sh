# shellcheck shell=bash disable=SC2154 # build.sh sets llvm.
# scripts/package --check: uses the packages as a user would, outside the checkout.

# expect_report KIND COMMAND...: the command passes with a short argument, and is stopped with a long one.
expect_report() {
  local kind=$1 output status=0
  shift
  "$@" Ada >/dev/null || die "a correct run failed: $*"
  output=$("$@" Augusta-Ada-King-Countess-of-Lovelace 2>&1) || status=$?
  ((status == 128 + $(kill -l ABRT))) || die "not stopped (exit status $status): $*"
  [[ $output == *"ERROR: SecHeap: $kind"*"#0 "*main* ]] || die "no $kind in main: $output"
  echo "Stopped: $*"
}

# check_three_ways PREFIX
check_three_ways() {
  local out
  out=$(mktemp -d -p "$work")
  "$1/bin/secheap-cc" -fsanitize=secheap -O2 "$work/sample/greet.c" -o "$out/flag"
  expect_report field-overflow "$out/flag"

  CC=clang-$llvm cmake -S "$work/sample" -B "$out" -G Ninja -DCMAKE_PREFIX_PATH="$1" >/dev/null
  cmake --build "$out" >/dev/null
  expect_report field-overflow "$out/greet"

  gcc -g "$work/sample/greet.c" -o "$out/plain"
  expect_report heap-buffer-overflow "$1/bin/secheap" run -- "$out/plain"
  # LD_PRELOAD cannot hold a path with a space.
  expect_report heap-buffer-overflow env LD_LIBRARY_PATH="$1/lib" LD_PRELOAD=libsecheap.so "$out/plain"
}

check_tarball() {
  say "Checking the tarball"
  mkdir "$work/unpacked here"
  tar -xf "$1" -C "$work/unpacked here" --strip-components=1
  check_three_ways "$work/unpacked here"
}

remove_debs() {
  ((${#installed[@]} == 0)) || apt_get purge --yes "${installed[@]}" >/dev/null
  installed=()
}

check_debs() {
  say "Checking the .debs: installing them on this machine, then removing them"
  local deb path left
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' libsecheap0 2>/dev/null) != installed ]] ||
    die "SecHeap's packages are installed already; remove them first"
  for deb; do
    installed+=("$(dpkg-deb --field "$deb" Package)")
    dpkg-deb --fsys-tarfile "$deb" | tar -t | sed -n 's/^\.\(.*secheap.*\)/\1/Ip'
  done >"$work/paths"
  apt_get install --yes --no-install-recommends "$@" >/dev/null
  [[ $(/sbin/ldconfig -p) == *libsecheap.so.0* ]] || die "the loader's cache lacks the runtime"
  check_three_ways /usr
  remove_debs
  left=$(while read -r path; do [[ ! -e $path && ! -L $path ]] || echo "$path"; done <"$work/paths")
  [[ -z $left ]] || die "left after removal: $left"
  [[ $(/sbin/ldconfig -p) != *libsecheap.so.0* ]] || die "the loader's cache still has the runtime"
  echo "Removed, and nothing is left."
}

# Builds the example in docs/install.md.
check_fetch_content() {
  say "Checking FetchContent"
  mkdir "$work/fetch"
  # shellcheck disable=SC2016 # The backquotes are Markdown's.
  sed -n '/^```cmake/,/^```$/{/^```/!p}' docs/install.md >"$work/fetch/CMakeLists.txt"
  cp "$work/sample/greet.c" "$work/fetch/app.c"
  CC=clang-$llvm CXX=clang++-$llvm cmake -S "$work/fetch" -B "$work/fetch/build" -G Ninja \
    -DLLVM_DIR="$("llvm-config-$llvm" --cmakedir)" -DSECHEAP_URL="file://$PWD" \
    -DSECHEAP_TAG="$(git rev-parse HEAD)" >/dev/null
  cmake --build "$work/fetch/build" --target app
  expect_report field-overflow "$work/fetch/build/app"
}

# check_packages FILE...
check_packages() {
  local package debs=()
  install_packages git
  work=$(mktemp -d)
  installed=()
  trap 'remove_debs; rm -rf "$work"' EXIT
  ulimit -c 0
  cp -r samples/build-systems "$work/sample"
  for package; do
    if [[ $package == *.deb ]]; then debs+=("$package"); else check_tarball "$package"; fi
  done
  ((${#debs[@]} == 0)) || check_debs "${debs[@]}"
  check_fetch_content
  say "The packages work"
}
