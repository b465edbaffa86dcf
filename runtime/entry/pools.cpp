// The functions by which a program's own pool tells of its pieces: those of secheap.h, and ASan's.
#include "bind/process.h"
#include "entry/api.h"
#include "map/pieces.h"

using namespace secheap;
using map::Part;

namespace {

void carveAs(Part part, const volatile void *start, size_t size) {
  secheap_own_carve(reinterpret_cast<uintptr_t>(start), size, static_cast<int>(part));
}

} // namespace

void secheap_own_carve(uintptr_t start, size_t size, int part) {
  if (bind::process->heapOwner)
    return bind::process->heapOwner->carve(start, size, part);
  if (static_cast<Part>(part) == Part::Freed && size != 0)
    if (const map::Place place = map::describe(start); place.kind == map::Place::Freed)
      return report::raise(
          {report::Kind::DoubleFree, {"secheap_pool_give"}, report::Access::Free, start, 0, place});
  map::carve(start, size, static_cast<Part>(part));
}

void secheap_pool_reserve(void *start, size_t size) { carveAs(Part::Gap, start, size); }

void secheap_pool_take(void *piece, size_t size) { carveAs(Part::Piece, piece, size); }

void secheap_pool_give(void *piece, size_t size) { carveAs(Part::Freed, piece, size); }

SECHEAP_INTERFACE void __asan_poison_memory_region(const volatile void *start, size_t size) {
  carveAs(Part::Gap, start, size);
}

SECHEAP_INTERFACE void __asan_unpoison_memory_region(const volatile void *start, size_t size) {
  carveAs(Part::Open, start, size);
}

SECHEAP_INTERFACE void *__asan_region_is_poisoned(void *start, size_t size) {
  for (size_t offset = 0; offset < size;) {
    char *at = static_cast<char *>(start) + offset;
    const ptrdiff_t room = secheap_own_range(at);
    if (room == -1)
      break;
    if (room <= 0)
      return at;
    offset += room;
  }
  return nullptr;
}

SECHEAP_INTERFACE int __asan_address_is_poisoned(const volatile void *address) {
  return __asan_region_is_poisoned(const_cast<void *>(address), 1) != nullptr;
}
