# shellcheck shell=bash
# Chooses the clang to build for, and installs it. Needs packages.sh.

SUPPORTED_LLVM=(22 21 20 19) # Newest first.

llvm=${SECHEAP_LLVM:-}
# Empty for a clang of the system's, whose programs have the version in their names.
llvm_prefix=${SECHEAP_LLVM_PREFIX:+$(realpath -m "$SECHEAP_LLVM_PREFIX")}

# llvm_tool NAME
llvm_tool() { if [[ -n $llvm_prefix ]]; then echo "$llvm_prefix/bin/$1"; else echo "$1-$llvm"; fi; }

has_clang() { command -v "clang-$1" >/dev/null; }

apt_has_clang() { has_apt && update_package_lists >&2 && apt-get --simulate install "clang-$1" &>/dev/null; }

has_micromamba() { command -v micromamba >/dev/null; }

# Prints the newest supported version that the system has, or else can install.
newest_system_llvm() {
  local test version
  for test in has_clang apt_has_clang; do
    for version in "${SUPPORTED_LLVM[@]}"; do
      "$test" "$version" && echo "$version" && return
    done
  done
  die "found no clang of a supported version (${SUPPORTED_LLVM[*]}); set SECHEAP_LLVM_PREFIX to one"
}

# install_from_conda_forge PREFIX
install_from_conda_forge() {
  [[ ! -e $1/complete ]] || return 0
  has_micromamba ||
    die "apt has no clang $llvm, and micromamba is not installed; set SECHEAP_LLVM_PREFIX to such a clang"
  say "Will install clang $llvm from conda-forge into $1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
    {clangdev,llvmdev,clangxx,lld,compiler-rt}="$llvm"
  # It comes set up for conda-forge's own glibc and libstdc++, but the tests use the system's.
  rm -f "$1"/bin/*.cfg
  echo "--target=$(uname -m)-linux-gnu --sysroot=/ --gcc-toolchain=/usr" >"$1/bin/$(uname -m)-conda-linux-gnu.cfg"
  touch "$1/complete"
}

# choose_llvm FOLDER: sets `llvm` and `llvm_prefix`. A clang that the system cannot have goes in FOLDER.
choose_llvm() {
  if [[ -n $llvm_prefix ]]; then
    local found
    found=$("$llvm_prefix/bin/llvm-config" --version) || die "$llvm_prefix holds no bin/llvm-config"
    [[ $found == "${llvm:=${found%%.*}}".* ]] || die "$llvm_prefix holds LLVM $found, not $llvm"
  fi
  [[ -n $llvm ]] || llvm=$(newest_system_llvm) || exit
  [[ " ${SUPPORTED_LLVM[*]} " == *" $llvm "* ]] || die "clang $llvm is not one of ${SUPPORTED_LLVM[*]}"
  local own
  own=$(realpath -m "$1/llvm-$llvm")
  if [[ -z $llvm_prefix ]] && { [[ -d $own ]] || ! { has_clang "$llvm" || apt_has_clang "$llvm"; }; }; then
    install_from_conda_forge "$own"
    llvm_prefix=$own
  fi
}

# install_for_llvm PACKAGE...: @ is LLVM's version. A clang in a prefix brings its own such
# packages, but for the one with lit.
install_for_llvm() {
  local package packages=()
  for package; do
    if [[ -z $llvm_prefix || $package != *@* ]]; then
      packages+=("${package//@/$llvm}")
    elif [[ $package == llvm-@-tools ]] && has_apt; then
      packages+=("llvm-$(newest_system_llvm)-tools")
    fi
  done
  install_packages "${packages[@]}"
}
