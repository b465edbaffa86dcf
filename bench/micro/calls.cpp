// libc calls on heap blocks. This does not link SecHeap: run it with and without the preload.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstring>
#include <vector>

namespace {

template <typename Call> void call(benchmark::State &state, Call function) {
  const size_t size = state.range(0);
  std::vector<char> source(size, 'x');
  source.back() = 0;
  std::vector<char> target = source;
  for (auto _ : state)
    benchmark::DoNotOptimize(function(target.data(), source.data(), size));
}

#define CALL(name, ...)                                                                            \
  BENCHMARK_CAPTURE(call, name,                                                                    \
                    []([[maybe_unused]] char *to, [[maybe_unused]] const char *from,               \
                       [[maybe_unused]] size_t size) { return name(__VA_ARGS__); })                \
      ->Range(8, 64 << 10)

CALL(memcpy, to, from, size);
CALL(memmove, to, from, size);
CALL(memset, to, 0, size);
CALL(memcmp, to, from, size);
CALL(strlen, from);
CALL(strcpy, to, from); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
CALL(strcmp, to, from);
CALL(strchr, from, '<');
CALL(strstr, from, "</body>");
CALL(strspn, from, "xyz");
CALL(strcspn, from, "<&");
CALL(strtok, to, "<&");
// These stop at once, so their time must not grow with the size.
CALL(strpbrk, from, "xyz");
CALL(strcoll, from, "b");
CALL(strverscmp, from, "b");
CALL(sprintf, to, "%s", from);
CALL(snprintf, to, size, "%s", from);

} // namespace
