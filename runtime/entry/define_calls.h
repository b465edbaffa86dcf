// The interposer and the compiler's entry point of each function in one family of calls.def. The
// file that includes this names the family's rows, and includes their rules.
#pragma once

#include "checks/call.h"
#include "entry/calls.h"
#include "options/options.h"

#include <stdarg.h>

#define SECHEAP_FAMILY_ROWS SECHEAP_FAMILY

using namespace secheap;

// NOLINTBEGIN(misc-anonymous-namespace-in-header, misc-definitions-in-headers)
namespace {

#define SECHEAP_CALL(family, name, result, parameters, rule, ...) using name##Rule = checks::rule;
#include "secheap/calls.def"

template <class Rule, class Entry, class Function, class... Arguments>
SECHEAP_NOINLINE auto runShared(checks::Facts facts, Function function, Arguments... arguments) {
  return Rule::template run<Entry>(facts, function, arguments...);
}

// A copy of the rule in each entry point pays only where the call itself takes nanoseconds.
template <class Entry> constexpr bool isQuick() {
  return (Entry::kFamily == abi::Family::Memory || Entry::kFamily == abi::Family::String) &&
         Entry::kRow.accesses[0].elementSize == 1;
}

template <class Rule, class Entry, class Function, class... Arguments>
SECHEAP_INLINE auto check(checks::Facts facts, Function function, Arguments... arguments) {
  if (SECHEAP_UNLIKELY(!options->check_calls))
    return function(arguments...);
  if constexpr (isQuick<Entry>())
    return Rule::template run<Entry>(facts, function, arguments...);
  else
    return runShared<Rule, Entry>(facts, function, arguments...);
}

// Where an instrumented call ends: past our own interposer, which would check it again.
template <class Function>
SECHEAP_INLINE Function *target(void *callee, Function *own, Function *next) {
  return callee == reinterpret_cast<void *>(own) ? next : reinterpret_cast<Function *>(callee);
}

// Ends the list after the call that it is passed to.
struct ListOwner {
  va_list list;
  VaList get() { return reinterpret_cast<VaList>(&list); }
  ~ListOwner() { va_end(list); }
};

} // namespace

// The archive names no interposer, or a static program could not link libc's own: see rebind.h.
#ifdef SECHEAP_ARCHIVE
#define SECHEAP_INTERPOSE(name)
#else
#define SECHEAP_INTERPOSE(name) SECHEAP_EXPORT_AS(name, secheap_checked_##name)
#endif

#define SECHEAP_CALL(family, name, result, parameters, ...)                                        \
  extern "C" result secheap_checked_##name(SECHEAP_PARAMETERS parameters) {                        \
    return check<name##Rule, checks::rows::name##Row>({}, os::libc->name,                          \
                                                      SECHEAP_ARGUMENTS parameters);               \
  }                                                                                                \
  SECHEAP_INTERPOSE(name)                                                                          \
  extern "C" SECHEAP_EXPORT result __secheap_##name(                                               \
      const abi::Site *site, void *callee, uint64_t bounds, SECHEAP_PARAMETERS parameters) {       \
    return check<name##Rule, checks::rows::name##Row>(                                             \
        {site, bounds}, target(callee, secheap_checked_##name, os::libc->name),                    \
        SECHEAP_ARGUMENTS parameters);                                                             \
  }

// Variable arguments cannot be passed on, so these end in libc's list form, whatever the callee.
#define SECHEAP_VARIADIC_BODY(name, parameters, listForm, ...)                                     \
  ListOwner rest;                                                                                  \
  va_start(rest.list, last);                                                                       \
  return check<listForm##Rule, checks::rows::name##Row>({__VA_ARGS__}, os::libc->listForm,         \
                                                        SECHEAP_ARGUMENTS parameters, rest.get());

// clang-format off
#define SECHEAP_YIELDING(family, name, result, parameters, listForm)                               \
  extern "C" result secheap_checked_##name(SECHEAP_PARAMETERS parameters, ...) {                   \
    SECHEAP_VARIADIC_BODY(name, parameters, listForm, )                                            \
  }

#define SECHEAP_VARIADIC(family, name, result, parameters, listForm)                               \
  SECHEAP_YIELDING(family, name, result, parameters, listForm)                                     \
  SECHEAP_INTERPOSE(name)                                                                          \
  extern "C" SECHEAP_EXPORT result __secheap_##name(const abi::Site *site, void *, uint64_t bounds, \
                                                    SECHEAP_PARAMETERS parameters, ...) {          \
    SECHEAP_VARIADIC_BODY(name, parameters, listForm, site, bounds)                                \
  }
// clang-format on

#include "secheap/calls.def"
// NOLINTEND(misc-anonymous-namespace-in-header, misc-definitions-in-headers)
