# shellcheck shell=bash
# Configures and builds. Scripts source this file from the top of the repository.

source scripts/lib/packages.sh
source scripts/lib/llvm.sh

build=${SECHEAP_BUILD_DIR:-build}

BUILD_PACKAGES=(cmake ninja-build g++ libcli11-dev nlohmann-json3-dev libelf-dev)
# The last five are the real programs that tests and benchmarks run.
TEST_PACKAGES=(make libgtest-dev libbenchmark-dev python3 python3-psutil git jq lua5.4 perl sqlite3)
# redis-tools holds the server too. The package redis-server would only add a service.
TEST_PACKAGES+=(redis-tools spin libjemalloc2 libmimalloc2.0 libtcmalloc-minimal4)
# What the workloads and a module of nginx are built from, and a layer that wraps libc.
TEST_PACKAGES+=(duktape-dev libstb-dev libpcre2-dev fakechroot)
# The character maps from which a test makes a locale.
TEST_PACKAGES+=(locales)
# The tools that a hardened program must work under.
TEST_PACKAGES+=(gdb valgrind heaptrack mold)
# The packages and the manual pages.
TEST_PACKAGES+=(dpkg-dev file rpm groff-base lowdown)
# What the samples are built with.
TEST_PACKAGES+=(pkg-config autoconf automake meson ccache python3-dev)

# configure [CMAKE_ARGUMENT...]: a folder that is already configured keeps its compiler.
configure() {
  say "Configuring $build"
  cmake -S . -B "$build" -G Ninja --log-level=WARNING "$@"
}

# configure_with_clang [CMAKE_ARGUMENT...]: the whole product, built by the clang that it is for.
configure_with_clang() {
  CC=$(llvm_tool clang) CXX=$(llvm_tool clang++) configure -DSECHEAP_BUILD_COMPILER=ON \
    -DLLVM_DIR="$("$(llvm_tool llvm-config)" --cmakedir)" "$@"
}

# install_toolchain [PACKAGE...]: what configure_with_clang needs, and these. @ is LLVM's version.
install_toolchain() {
  choose_llvm "$build"
  install_for_llvm "${BUILD_PACKAGES[@]}" clang-@ llvm-@-dev libclang-@-dev "$@"
}

# configure_for_development [CMAKE_ARGUMENT...]: everything, with the tests and benchmarks.
# shellcheck disable=SC2120 # Most callers give none.
configure_for_development() {
  install_toolchain "${TEST_PACKAGES[@]}" llvm-@-tools lld-@ clang-tools-@ libclang-rt-@-dev
  configure_with_clang -DBUILD_TESTING=ON -DSECHEAP_BUILD_BENCH=ON "$@"
}

# configure_for_aarch64 HOST_BUILD: the runtime for AArch64. The compiler part is the host's, which
# is built in HOST_BUILD and installed beside that runtime.
configure_for_aarch64() {
  build=$1 configure_for_development
  build=$1 compile --target secheap_plugins secheap_wrapper
  cmake --install "$1" --component secheap_compiler --prefix "$(realpath -m "$build")" >/dev/null
  install_packages g++-aarch64-linux-gnu qemu-user googletest
  configure --toolchain cmake/aarch64-linux-gnu.cmake -DBUILD_TESTING=ON \
    -DSECHEAP_BUILD_{COMPILER,COMMAND,BENCH}=OFF -DSECHEAP_LLVM_MAJOR="$llvm" \
    -DSECHEAP_LLVM_BIN_DIR="$("$(llvm_tool llvm-config)" --bindir)"
}

# unpack_servers: nginx to run, its headers for a module, and prometheus for its promtool.
unpack_servers() {
  unpack_package nginx "$build/unpacked"
  unpack_package nginx-dev "$build/unpacked"
  unpack_package prometheus "$build/unpacked"
}

# compile [CMAKE_ARGUMENT...]
# shellcheck disable=SC2120 # Most callers give none.
compile() {
  say "Building"
  cmake --build "$build" "$@"
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "scripts/${0##*/}"; }
