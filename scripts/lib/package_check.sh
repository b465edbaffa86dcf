# shellcheck shell=bash
# scripts/package --check: uses the packages as a user would, outside the checkout.

source scripts/lib/scratch_root.sh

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

# check_compiler WRAPPER PREFIX: the wrapper, and the clang that it runs without it.
check_compiler() {
  local out clang major
  out=$(mktemp -d -p "$work")
  "$1" -fsanitize=secheap -O2 "$work/sample/greet.c" -o "$out/flag"
  expect_report field-overflow "$out/flag"

  clang=$("$1" --version | sed -n 's/^InstalledDir: //p')/clang
  CC=$clang cmake -S "$work/sample" -B "$out" -G Ninja -DCMAKE_PREFIX_PATH="$2" >/dev/null
  cmake --build "$out" >/dev/null
  expect_report field-overflow "$out/greet"

  major=$("$1" -dumpversion)
  "$2/bin/secheap" flags --clang "${major%%.*}" >"$out/flags"
  "$clang" -O2 "$work/sample/greet.c" "@$out/flags" -o "$out/flags-by-command"
  expect_report field-overflow "$out/flags-by-command"
}

# check_prefix PREFIX
check_prefix() {
  local wrapper plain
  for wrapper in "$1"/bin/secheap-cc*; do check_compiler "$wrapper" "$1"; done

  plain=$(mktemp -d -p "$work")/plain
  gcc -g "$work/sample/greet.c" -o "$plain"
  expect_report heap-buffer-overflow "$1/bin/secheap" run -- "$plain"
  # LD_PRELOAD cannot hold a path with a space.
  expect_report heap-buffer-overflow env LD_LIBRARY_PATH="$1/lib" LD_PRELOAD=libsecheap.so "$plain"
}

check_tarball() {
  say "Checking ${1##*/}"
  rm -rf "$work/unpacked here"
  mkdir "$work/unpacked here"
  tar -xf "$1" -C "$work/unpacked here" --strip-components=1
  check_prefix "$work/unpacked here"
}

# Each format has three functions: FORMAT_name FILE, FORMAT_install FILE... and FORMAT_remove NAME...
deb_name() { dpkg-deb --field "$1" Package; }
deb_install() { dpkg --install "$@" >/dev/null; }
deb_remove() { dpkg --purge "$@" >/dev/null; }

rpm_name() { rpm --query --queryformat '%{NAME}' --package "$1"; }
rpm_install() {
  # Where dpkg keeps the system, rpm knows of no libc. The packages must still find each other.
  local unmet
  unmet=$(rpm --install --test "$@" 2>&1 | sed -n 's/ is needed by .*//p' | grep -i secheap || true)
  [[ -z $unmet ]] || die "no package provides: $unmet"
  rpm --install --nodeps "$@"
}
rpm_remove() { rpm --erase --nodeps "$@"; }

files_of_secheap() { find /usr /etc /var/lib/dpkg/alternatives -xdev -ipath '*secheap*' 2>/dev/null || true; }

# check_default MAJOR: the names without a version stand for this clang.
check_default() {
  local flags
  [[ $(secheap-c++ -dumpversion) == "$1".* ]] || die "secheap-c++ is not clang $1"
  [[ $(/usr/libexec/secheap/clang -dumpversion) == "$1".* ]] || die "libexec's clang is not clang $1"
  [[ $(readlink -f /usr/lib/secheap/SecHeapPlugin.so) == */clang-$1/* ]] || die "the plugin is not for clang $1"
  flags=$(PKG_CONFIG_PATH=/usr/lib64/pkgconfig pkg-config --cflags secheap-instrument)
  [[ $flags == */clang-$1/* ]] || die "secheap-instrument is not for clang $1: $flags"
}

# check_installed WORK FORMAT: the packages in WORK/FORMAT. It runs in a scratch root.
check_installed() {
  local work=$1 format=$2 package name others=() majors=() major
  [[ -z $(files_of_secheap) ]] || die "SecHeap is installed already; remove it first"
  for package in "$work/$format"/*; do
    name=$("${format}_name" "$package")
    if [[ $name == secheap-clang-* ]]; then majors=("${name##*-}" "${majors[@]}"); else others+=("$name"); fi
  done
  "${format}_install" "$work/$format"/*
  [[ $(/sbin/ldconfig -p) == *libsecheap.so.0* ]] || die "the loader's cache lacks the runtime"
  check_prefix /usr
  for major in "${majors[@]}"; do
    check_default "$major"
    "${format}_remove" "secheap-clang-$major"
  done
  "${format}_remove" "${others[@]}"
  [[ -z $(files_of_secheap) ]] || die "left after removal: $(files_of_secheap)"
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
  CC=$(llvm_tool clang) CXX=$(llvm_tool clang++) cmake -S "$work/fetch" -B "$work/fetch/build" -G Ninja \
    -DLLVM_DIR="$("$(llvm_tool llvm-config)" --cmakedir)" -DSECHEAP_URL="file://$PWD" \
    -DSECHEAP_TAG="$(git rev-parse HEAD)" >/dev/null
  cmake --build "$work/fetch/build" --target app
  expect_report field-overflow "$work/fetch/build/app"
}

# check_packages FILE...
check_packages() {
  local package format
  install_packages git pkg-config
  work=$(mktemp -d)
  trap 'as_root rm -rf "$work"' EXIT
  ulimit -c 0
  cp -r samples/build-systems "$work/sample"
  for package; do
    if [[ $package == *.tar.gz ]]; then
      check_tarball "$package"
    else
      install -D -t "$work/${package##*.}" "$package"
    fi
  done
  for format in deb rpm; do
    [[ -d $work/$format ]] || continue
    say "Checking the .$format packages"
    in_scratch_root "$work" check_installed "$work" "$format"
  done
  check_fetch_content
  say "The packages work"
}
