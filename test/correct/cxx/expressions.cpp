// new and delete expressions pair up: with cookies, alignment, second bases and constructors that
// throw.
// RUN: %each_way_cxx

#include "../Inputs/correct.h"

#include <exception>
#include <new>

namespace {

template <size_t Alignment> struct alignas(Alignment) Cookied {
  ~Cookied() { REQUIRE(is_aligned(this, Alignment)); }
};
struct Reader {
  virtual ~Reader() = default;
};
struct Writer {
  virtual ~Writer() = default;
};
struct Stream : Reader, Writer {
  char buffer[5000];
};
struct alignas(128) Unbuildable {
  Unbuildable() {
    REQUIRE(is_aligned(this, 128));
    throw std::bad_exception();
  }
};

template <class Type> void createAndDestroy() {
  delete OPAQUE(new Type());
  delete OPAQUE(new (std::nothrow) Type());
  for (size_t count = 0; count < 200; count = count * 3 + 1) {
    delete[] OPAQUE(new Type[count]());
    delete[] OPAQUE(new (std::nothrow) Type[count]());
  }
}

template <class Create> bool throws(Create create) {
  try {
    create();
  } catch (const std::bad_exception &) {
    return true;
  }
  return false;
}

} // namespace

int main() {
  createAndDestroy<short>();
  createAndDestroy<Stream>();
  createAndDestroy<Cookied<1>>();
  createAndDestroy<Cookied<64>>();
  createAndDestroy<Cookied<16 * KIB>>();
  Writer *volatile secondBase = new Stream;
  delete secondBase;
  REQUIRE(throws([] { return new Unbuildable; }));
  REQUIRE(throws([] { return new (std::nothrow) Unbuildable[2]; }));
}
