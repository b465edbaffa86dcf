// Allocates in each way, and leaks one block of 4321 bytes. Given "wrong", it reads past a block.
#include "testing.h"

#include <malloc.h>
#include <string>
#include <thread>
#include <vector>

struct alignas(128) Wide {
  void *pointer;
};

static char *kept(void *block) { return OPAQUE(static_cast<char *>(block)); }

extern "C" __attribute__((noinline)) void leak() { memset(kept(malloc(4321)), 1, 4321); }

static void work() {
  std::vector<std::string> texts;
  for (size_t size = 1; size < 100; size++) {
    char *text = kept(malloc(size + 20));
    memset(text, 'a', size);
    text[size] = '\0';
    char *copy = strdup(text);
    REQUIRE(strlen(text) == size && strcmp(text, copy) == 0 && !strchr(text, 'b'));
    REQUIRE(!strstr(text, OPAQUE("ab")) && malloc_usable_size(copy) > size);
    snprintf(copy, size + 1, "%s", text);
    strcpy(text, copy);
    texts.emplace_back(text);
    free(kept(realloc(text, 3 * size)));
    free(copy);
  }
  delete OPAQUE(new int);
  delete[] OPAQUE(new char[300000]);
  delete OPAQUE(new Wide);
  delete OPAQUE(new (std::nothrow) long);
  void *aligned = nullptr;
  REQUIRE(posix_memalign(&aligned, 256, 10) == 0);
  free(aligned);
  free(kept(calloc(3, 5)));
  free(kept(aligned_alloc(64, 128)));
  free(kept(reallocarray(nullptr, 3, 5)));
}

int main(int, char **argv) {
  std::thread other(work);
  work();
  other.join();
  leak();
  char *block = kept(calloc(1, 10));
  const char result = static_cast<volatile char *>(block)[is_wrong(argv) ? 10 : 9];
  free(block);
  puts("done");
  return result & 0;
}
