#include <new>
#include <stdlib.h>

// The offset makes any block that reaches the wrong delete an invalid free.
void *operator new(size_t size) {
  while (true) {
    if (char *block = static_cast<char *>(malloc(size + 16)))
      return block + 16;
    if (!std::get_new_handler())
      throw std::bad_alloc();
    std::get_new_handler()();
  }
}

void operator delete(void *block) noexcept {
  if (block)
    free(static_cast<char *>(block) - 16);
}
