// A new that fails calls the new-handler while there is one, then throws or returns null.
// RUN: %cxx %s -o %t && %preload %t

#include "testing.h"

#include <initializer_list>
#include <new>

namespace {

constexpr std::align_val_t kAlignment{64};
int handlerCalls;

void giveUpAtThirdCall() {
  if (++handlerCalls == 3)
    std::set_new_handler(nullptr);
}

void throwAtOnce() { throw std::bad_alloc(); }

template <typename... Arguments> bool throwsBadAlloc(Arguments... arguments) {
  int thrown = 0;
  for (bool array : {false, true}) {
    try {
      REQUIRE(!(array ? operator new[](arguments...) : operator new(arguments...)));
    } catch (const std::bad_alloc &) {
      ++thrown;
    }
  }
  return thrown == 2;
}

void checkEveryForm(size_t size) {
  REQUIRE(throwsBadAlloc(size));
  REQUIRE(throwsBadAlloc(size, kAlignment));
  REQUIRE(!operator new(size, std::nothrow));
  REQUIRE(!operator new[](size, std::nothrow));
  REQUIRE(!operator new(size, kAlignment, std::nothrow));
  REQUIRE(!operator new[](size, kAlignment, std::nothrow));
}

} // namespace

int main() {
  size_t impossible = OPAQUE(SIZE_MAX / 4);
  checkEveryForm(impossible);

  std::set_new_handler(giveUpAtThirdCall);
  REQUIRE(throwsBadAlloc(impossible) && handlerCalls == 3);

  // The nothrow forms must swallow what the handler throws.
  std::set_new_handler(throwAtOnce);
  checkEveryForm(impossible);
}
