// The rule for iconv. Its input is judged by its count, and its output by what is written.
#pragma once

#include "checks/verdict.h"

namespace secheap::checks {

struct Iconv {
  using Function = size_t (*)(void *, char **, size_t *, char **, size_t *);

  template <class Entry>
  static size_t run(Facts facts, Function function, void *descriptor, char **in, size_t *inLeft,
                    char **out, size_t *outLeft) {
    const uintptr_t words[] = {wordOf(descriptor), wordOf(in)};
    return convert({Entry::kRow, Entry::kName, facts, words}, function, descriptor, in, inLeft, out,
                   outLeft);
  }

private:
  static size_t convert(const Call &call, Function function, void *descriptor, char **in,
                        size_t *inLeft, char **out, size_t *outLeft);
};

} // namespace secheap::checks
