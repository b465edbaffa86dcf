// The check that takes the place of libc's function, and the compiler's entry point of each
// function in one family of calls.def. The file that includes this names the family's rows, and
// includes their rules.
#pragma once

#include "bind/start.h"
#include "checks/declared.h"
#include "entry/watched.h"
#include "heap/heap.h"
#include "options/options.h"
#include "os/waits.h"

#include <initializer_list>
#include <stdarg.h>
#include <type_traits>

#define SECHEAP_FAMILY_ROWS SECHEAP_FAMILY

using namespace secheap;
using abi::VaList;

// NOLINTBEGIN(misc-anonymous-namespace-in-header, misc-definitions-in-headers)
namespace {

#define SECHEAP_CALL(family, name, result, parameters, rule, ...) using name##Rule = checks::rule;
#include "secheap/calls.def"

template <class Rule, class Entry, class Function, class... Arguments>
SECHEAP_NOINLINE auto runShared(checks::Facts facts, Function function, Arguments... arguments) {
  return Rule::template run<Entry>(facts, function, arguments...);
}

// A copy for calls that come without facts, which leaves their arguments where they are.
template <class Rule, class Entry, class... Arguments>
SECHEAP_NOINLINE auto runOwn(Arguments... arguments) {
  return Rule::template run<Entry>({}, os::libc.value.*Entry::kUnchecked, arguments...);
}

// Other rules may have a test for the usual call, which errs only towards false.
template <class Rule, class = void> constexpr bool kHasPlainPass = false;
template <class Rule>
constexpr bool kHasPlainPass<Rule, std::void_t<decltype(Rule::plainlyPasses)>> = true;

// A copy of the rule in each entry point pays only where the call itself takes nanoseconds.
template <class Entry> constexpr bool isQuick() {
  return (Entry::kFamily == abi::Family::Memory || Entry::kFamily == abi::Family::String) &&
         Entry::kRow.accesses[0].elementSize == 1;
}

// Another two copies, for backend=shadow, are for these alone: mlockall counts all code.
constexpr bool isHottest(Text name) {
  for (const Text each : {"memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "strlen",
                          "strcmp", "strncmp", "strchr", "strcpy", "__memcpy_chk"})
    if (name.size == each.size && name.startsWith(each))
      return true;
  return false;
}

// Whether the call needs only the page map. It errs only towards false.
template <class Entry, class First, class... Rest>
SECHEAP_INLINE bool isPlain(First first, Rest...) {
  if (SECHEAP_LIKELY(checks::isPlain.value))
    return true;
  bool writes = false;
  for (size_t index = 0; index < Entry::kRow.accessCount; index++) {
    const abi::Access &access = Entry::kRow.accesses[index];
    if (access.writes && (access.pointer != 0 || access.extent == abi::Extent::Unknown))
      return false;
    writes |= access.writes;
  }
  return checks::isPlainOffStack.value && !(writes && checks::mayBeOwnStack(checks::wordOf(first)));
}

// Stands in for libc's function under sweep=1.
template <class Entry, class First, class... Rest> auto noteWait(First first, Rest... rest) {
  os::currentWait = {heap::settings->clock.nanoseconds(), static_cast<int>(checks::wordOf(first))};
  const auto result = (os::libc.value.*Entry::kUnchecked)(first, rest...);
  os::currentWait.start = 0;
  return result;
}

template <class Rule, class Entry, bool kIsOwn, class Function, class... Arguments>
SECHEAP_INLINE auto applyRule(checks::Facts facts, Function function, Arguments... arguments) {
  using Plain = checks::With<Entry, checks::Lookups::Plain>;
  using Shadowed = checks::With<Entry, checks::Lookups::Shadowed>;
  if constexpr (isQuick<Entry>()) {
    if (SECHEAP_LIKELY(isPlain<Entry>(arguments...)))
      return Rule::template run<Plain>(facts, function, arguments...);
    if constexpr (isHottest(Entry::kName) && kIsOwn) {
      if (checks::isShadowed.value)
        return runOwn<Rule, Shadowed>(arguments...);
    } else if constexpr (isHottest(Entry::kName)) {
      if (checks::isShadowed.value)
        return runShared<Rule, Shadowed>(facts, function, arguments...);
    }
  } else if constexpr (kHasPlainPass<Rule> && Entry::kFamily != abi::Family::System) {
    bool passes = false;
    if (SECHEAP_LIKELY(checks::isPlain.value)) {
      const uintptr_t words[] = {checks::wordOf(arguments)...};
      passes = Rule::plainlyPasses({Plain::kRow, Entry::kName, facts, words});
    } else if constexpr (Entry::kFamily == abi::Family::Format) {
      const uintptr_t words[] = {checks::wordOf(arguments)...};
      passes = checks::isShadowed.value &&
               Rule::plainlyPasses({Shadowed::kRow, Entry::kName, facts, words});
    }
    if (SECHEAP_LIKELY(passes))
      return function(arguments...);
  }
  if (SECHEAP_UNLIKELY(!options->check_calls))
    return function(arguments...);
  if constexpr (std::is_same_v<Rule, checks::Declared> && !isQuick<Entry>()) {
    { // The array ends first, so that the call can be a jump.
      const uintptr_t words[] = {checks::wordOf(arguments)...};
      checks::judgeRow(Entry::kRow, Entry::kName, facts, words);
    }
    return function(arguments...);
  } else {
    return runShared<Rule, Entry>(facts, function, arguments...);
  }
}

// A few calls matter to the runtime for more than their buffers.
template <class Rule, class Entry, bool kIsOwn = false, class Function, class... Arguments>
SECHEAP_INLINE auto check(checks::Facts facts, Function function, Arguments... arguments) {
  if constexpr (os::mayWaitForTime(Entry::kName))
    if (SECHEAP_UNLIKELY(options->sweep) && function == os::libc.value.*Entry::kUnchecked)
      function = noteWait<Entry, Arguments...>;
  if constexpr (entry::isWatched(Entry::kName)) {
    const auto watched = [function](auto... given) {
      return entry::watch<Entry>(function, given...);
    };
    return applyRule<Rule, Entry, kIsOwn>(facts, watched, arguments...);
  } else {
    return applyRule<Rule, Entry, kIsOwn>(facts, function, arguments...);
  }
}

template <class Function> SECHEAP_INLINE bool isLibcsCode(Function *function) {
  return os::libc->code.holds(reinterpret_cast<uintptr_t>(function));
}

// Whether an instrumented call goes to libc's function, or to this copy's check of it.
template <class Function>
SECHEAP_INLINE bool isLibcs(void *callee, Function *own, Function *libcs) {
  return SECHEAP_LIKELY(callee == reinterpret_cast<void *>(own)) || isLibcsCode(callee) ||
         callee == reinterpret_cast<void *>(libcs);
}

// C reserves these names, so whoever defines one means what libc does. Under any other name a
// program's function may do anything, and if it calls libc's, that call is checked.
constexpr bool isReserved(Text name) {
  return name.startsWith("__") || name.startsWith("str") || name.startsWith("stp") ||
         name.startsWith("mem") || name.startsWith("wcs") || name.startsWith("wmem");
}

template <class Rule, class Entry, class Function, class... Arguments>
SECHEAP_INLINE auto checkInstrumented(checks::Facts facts, void *callee, Function *own,
                                      Arguments... arguments) {
  Function *function = os::libc.value.*Entry::kUnchecked;
  // Our own check would only look again.
  if (callee != reinterpret_cast<void *>(own)) {
    constexpr bool kIsReserved = isReserved(Entry::kName) && Entry::kFamily != abi::Family::Format;
    const bool isChecked = kIsReserved ? os::libc->isFound() : isLibcs(callee, own, function);
    function = reinterpret_cast<Function *>(callee);
    if (!isChecked)
      return function(arguments...);
  }
  return check<Rule, Entry>(facts, function, arguments...);
}

// Ends the list after the call that it is passed to.
struct ListOwner {
  va_list list;
  VaList get() { return reinterpret_cast<VaList>(&list); }
  ~ListOwner() { va_end(list); }
};

} // namespace

#define SECHEAP_CALL(family, name, result, parameters, ...)                                        \
  extern "C" result secheap_checked_##name(SECHEAP_PARAMETERS parameters) {                        \
    return check<name##Rule, checks::rows::name##Row, true>({}, os::libc->name,                    \
                                                            SECHEAP_ARGUMENTS parameters);         \
  }                                                                                                \
  extern "C" SECHEAP_EXPORT result __secheap_##name(                                               \
      const abi::Site *site, void *callee, uint64_t bounds, SECHEAP_PARAMETERS parameters) {       \
    return checkInstrumented<name##Rule, checks::rows::name##Row>(                                 \
        {site, bounds}, callee, secheap_checked_##name, SECHEAP_ARGUMENTS parameters);             \
  }

// Variable arguments cannot be passed on, so these end in libc's list form. In a static program,
// which has no address for the variadic function itself, that form may be the program's own.
#define SECHEAP_VARIADIC_BODY(name, parameters, listForm, ...)                                     \
  ListOwner rest;                                                                                  \
  va_start(rest.list, last);                                                                       \
  return check<listForm##Rule, checks::rows::name##Row>({__VA_ARGS__}, os::libc->listForm,         \
                                                        SECHEAP_ARGUMENTS parameters, rest.get());

// clang-format off
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm)                               \
  extern "C" result secheap_checked_##name(SECHEAP_PARAMETERS parameters, ...) {                   \
    SECHEAP_VARIADIC_BODY(name, parameters, listForm, )                                            \
  }                                                                                                \
  extern "C" SECHEAP_EXPORT void *__secheap_other_##name(void *callee) {                           \
    const bool mayStandIn = os::libc->name || isLibcsCode(os::libc->listForm);                     \
    return mayStandIn && isLibcs(callee, secheap_checked_##name, os::libc->name) ? nullptr : callee; \
  }                                                                                                \
  extern "C" SECHEAP_EXPORT result __secheap_##name(const abi::Site *site, void *, uint64_t bounds, \
                                                    SECHEAP_PARAMETERS parameters, ...) {          \
    if (SECHEAP_UNLIKELY(!os::libc->isFound()))                                                    \
      bind::startIfPossible();                                                                     \
    SECHEAP_VARIADIC_BODY(name, parameters, listForm, site, bounds)                                \
  }
// clang-format on

#include "secheap/calls.def"
// NOLINTEND(misc-anonymous-namespace-in-header, misc-definitions-in-headers)
