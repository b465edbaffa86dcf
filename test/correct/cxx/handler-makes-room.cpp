// A new-handler that frees a reserve lets the same new succeed.
// qemu-user ignores RLIMIT_AS.
// UNSUPPORTED: emulator
// RUN: %each_way_cxx

#include "../Inputs/correct.h"

#include <new>

namespace {
char *reserve;
}

int main() {
  const rlimit limit = {512 * MIB, 512 * MIB};
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
  reserve = OPAQUE(new char[300 * MIB]);
  std::set_new_handler([] {
    delete[] reserve;
    reserve = nullptr;
    std::set_new_handler(nullptr);
  });
  delete[] OPAQUE(new char[300 * MIB]);
  REQUIRE(!OPAQUE(reserve));
}
