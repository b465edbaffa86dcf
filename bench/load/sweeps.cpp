// What does sweep=1 cost as the heap grows? Half of each block is pointers to others at random, and
// every block is replaced twice. With stats=1 the runtime prints its pauses.
#include "harness.h"

#include <array>
#include <random>
#include <vector>

namespace {

struct Node {
  std::array<Node *const *, 4> links;
  std::array<size_t, 3> numbers;
};

size_t liveMiB = 100;
size_t capMiB = 4096;

} // namespace

int main(int argc, char **argv) {
  load::parseFlags(argc, argv,
                   {{"live-mib", &liveMiB, "the size of the heap"},
                    {"cap-mib", &capMiB, "cap on the address space"}});
  load::setCaps(capMiB, 600);
  constexpr size_t kSlot = 64;
  std::vector<Node *> nodes(liveMiB * load::kMiB / kSlot);
  std::mt19937_64 random(1); // NOLINT(*-random-generator-seed): every run does the same work.
  for (size_t step = 0; step < 3 * nodes.size(); step++) {
    Node *&place = nodes[step % nodes.size()];
    delete place;
    place = new Node{};
    for (Node *const *&link : place->links)
      link = &nodes[random() % nodes.size()];
  }
  std::printf("peak: %.0f MiB\n", load::statusMiB("VmHWM:"));
}
