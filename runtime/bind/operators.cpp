#include "bind/operators.h"

#include "bind/same_function.h"
#include "os/module.h"

namespace secheap::bind {
namespace {

using os::Module;

// A C++ library has the default operators, and an allocator's go with its malloc. Ours take the
// place of both, but not of those that a library has written for its own reasons.
bool givesWay(const Module &module) {
  constexpr os::SymbolName kMarks[] = {"_ZSt15get_new_handlerv", "_ZSt17__throw_bad_allocv",
                                       "malloc"};
  return module.find(kMarks[0]) || module.find(kMarks[1]) || module.find(kMarks[2]) ||
         module.runtimeCopy();
}

// The module whose plain new or delete the process would use without the runtime.
Module nextDefiner() {
  constexpr os::SymbolName kPlain[] = {"_Znwm", "_ZdlPv"};
  return os::nextModuleThat([&](const Module &module) {
    return !module.runtimeCopy() && (module.find(kPlain[0]) || module.find(kPlain[1]));
  });
}

void findOperatorsIn(const Module &library, LibraryOperators &found) {
#define SECHEAP_FIND_OPERATOR(name, result, parameters)                                            \
  found.name = reinterpret_cast<result(*) parameters>(library.addressOf(#name));
  SECHEAP_OPERATORS(SECHEAP_FIND_OPERATOR)
}

} // namespace

void findNextOperators(LibraryOperators &found) {
  if (const Module library = nextDefiner(); !library.empty())
    findOperatorsIn(library, found);
}

bool findReplacedOperators(LibraryOperators &found) {
  if (const Module library = nextDefiner(); !library.empty() && !givesWay(library)) {
    findOperatorsIn(library, found);
    return true;
  }
  bool any = false;
#define SECHEAP_IS_REPLACED(name, ...)                                                             \
  any |= !isSameFunction(&secheap_own_##name, &secheap_bound_##name);
  SECHEAP_OPERATORS(SECHEAP_IS_REPLACED)
  return any;
}

} // namespace secheap::bind
