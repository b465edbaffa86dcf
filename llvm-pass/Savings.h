// The ways in which checks of loads and stores are made cheaper. `-mllvm -secheap-without=NAME,...`
// turns some off, to measure what each is worth.
#pragma once

#include <cstdint>

namespace secheap {

enum class Saving : uint8_t { Sizes, Sharing, Merging, Loops, Renewal, Outlining };

bool uses(Saving Which);

} // namespace secheap
