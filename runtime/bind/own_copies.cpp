// The compiler copies and clears large objects by calling memcpy, memmove and memset. Those names
// lead to the checks, or to whatever wraps them, which must not judge the runtime's own memory. So
// the linker sends the runtime's calls here (--wrap). Code that moves much uses os::libc instead.
#include <stddef.h>

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming, misc-use-internal-linkage)
extern "C" {

void *__wrap_memmove(void *target, const void *source, size_t bytes) {
  auto *to = static_cast<char *>(target);
  const auto *from = static_cast<const char *>(source);
  if (to < from) {
    for (size_t index = 0; index < bytes; index++)
      to[index] = from[index];
  } else {
    while (bytes-- != 0)
      to[bytes] = from[bytes];
  }
  return target;
}

void *__wrap_memcpy(void *target, const void *source, size_t bytes) {
  return __wrap_memmove(target, source, bytes);
}

void *__wrap_memset(void *target, int value, size_t bytes) {
  for (size_t index = 0; index < bytes; index++)
    static_cast<char *>(target)[index] = static_cast<char>(value);
  return target;
}

} // extern "C"
// NOLINTEND(*-reserved-identifier, *-identifier-naming, misc-use-internal-linkage)
