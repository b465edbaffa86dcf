# A toolchain file for Debian's cross compiler (g++-aarch64-linux-gnu). The tests run under
# qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
find_program(SECHEAP_QEMU qemu-aarch64)
if(SECHEAP_QEMU)
  # The standard algorithm that signs pointers is very slow to emulate.
  set(CMAKE_CROSSCOMPILING_EMULATOR ${SECHEAP_QEMU} -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu)
endif()
