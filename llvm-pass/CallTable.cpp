#include "CallTable.h"

#include "secheap/sizes.h"

#include <type_traits>
#include <unordered_map>

// The types that rows name.
#include <stdio.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <wchar.h>

namespace secheap {
namespace {

template <typename T> constexpr ValueKind kindOf() {
  if constexpr (std::is_void_v<T>) {
    return ValueKind::Void;
  } else if constexpr (std::is_pointer_v<T>) {
    return ValueKind::Pointer;
  } else if constexpr (std::is_same_v<T, float>) {
    return ValueKind::Float;
  } else if constexpr (std::is_same_v<T, double>) {
    return ValueKind::Double;
  } else if constexpr (std::is_same_v<T, abi::Float128>) {
    return ValueKind::Float128;
  } else if constexpr (std::is_same_v<T, long double>) {
    return ValueKind::LongDouble;
  } else {
    static_assert(std::is_integral_v<T> || std::is_enum_v<T>, "rows pass only scalars");
    switch (sizeof(T)) {
    case 1:
      return ValueKind::Int8;
    case 2:
      return ValueKind::Int16;
    case 4:
      return ValueKind::Int32;
    default:
      return ValueKind::Int64;
    }
  }
}

template <typename Function> struct PrototypeOf;
template <typename Result, typename... Parameters> struct PrototypeOf<Result(Parameters...)> {
  static Prototype get(bool IsVariadic = false) {
    return {kindOf<Result>(), {kindOf<Parameters>()...}, IsVariadic};
  }
};

class Table {
public:
  Table() {
    using namespace abi;
#define SECHEAP_ALLOCATOR(name, result, parameters)                                                \
  add({#name, Role::Allocator, PrototypeOf<result parameters>::get()});
#define SECHEAP_DEALLOCATOR(name, parameters)                                                      \
  add({#name, Role::Deallocator, PrototypeOf<void parameters>::get()});
#include "secheap/allocators.def"

#define SECHEAP_CALL(family, name, result, parameters, rule, ...)                                  \
  add({#name, Role::Libc, PrototypeOf<result parameters>::get(), Family::family, {__VA_ARGS__}});
#include "secheap/calls.def"

    // A second reading, so that a list form may stand anywhere in the file.
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm)                               \
  add({#name, Role::Libc, PrototypeOf<result parameters>::get(/*IsVariadic=*/true),                \
       Family::family, Rows.at(#listForm).Accesses, #listForm});
#include "secheap/calls.def"
  }

  const Row *find(std::string_view Name) const {
    auto It = Rows.find(Name);
    return It == Rows.end() ? nullptr : &It->second;
  }

private:
  void add(const Row &R) { Rows.emplace(R.Name, R); }

  std::unordered_map<std::string_view, Row> Rows;
};

} // namespace

const Row *findRow(std::string_view Name) {
  static const Table Rows;
  return Rows.find(Name);
}

} // namespace secheap
