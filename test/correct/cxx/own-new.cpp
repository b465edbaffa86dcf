// A program's own new may keep a header before its objects, and the C++ library's objects get one
// too.
// RUN: %each_way_cxx

#include "../Inputs/correct.h"

#include <new>
#include <string>
#include <vector>

namespace {
constexpr size_t kHeader = 16;
volatile size_t liveBytes;
} // namespace

NOINLINE void *operator new(size_t size) {
  liveBytes += size;
  return static_cast<char *>(memcpy(allocate(kHeader + size), &size, sizeof size)) + kHeader;
}

NOINLINE void operator delete(void *object) noexcept {
  if (!object)
    return;
  char *block = OPAQUE(static_cast<char *>(object)) - kHeader;
  liveBytes -= *reinterpret_cast<size_t *>(block);
  free(block);
}

int main() {
  const size_t before = liveBytes;
  {
    std::vector<std::string> lines;
    FOR_EACH_SIZE(size) { lines.emplace_back(size, 'x'); }
    const size_t withLines = liveBytes;
    char *array = OPAQUE(new (std::nothrow) char[70]);
    REQUIRE(withLines > before + MIB && liveBytes == withLines + 70);
    delete[] array;
  }
  REQUIRE(liveBytes == before);
}
