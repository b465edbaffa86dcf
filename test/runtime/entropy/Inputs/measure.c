// measure METHOD BITS SIZE...: fails unless the next address has BITS bits of entropy at each size.
//
// If each address is a uniform choice among at least 2^BITS, then any two samples are equal with a
// probability of at most 2^-BITS, whatever came before. So we count equal pairs. With at least 400
// of them expected, 30% more is six standard deviations away, and a missing bit doubles the count.
//
// No one method suffices: a heap that hands out slots in turn does well at "reuse", and one that
// shuffles them with a fixed seed does well at "strides" too.

#include "testing.h"

#include <sys/mman.h>
#include <sys/wait.h>

enum { MIN_SAMPLES = 512, MAX_SAMPLES = 8192, MIN_EXPECTED_PAIRS = 400 };

// The address that follows a free: what a dangling pointer needs to guess.
static void sample_reuse(uintptr_t *samples, size_t count, size_t size) {
  for (size_t i = 0; i < count; i++) {
    char *block = allocate(size);
    samples[i] = (uintptr_t)block;
    free(block);
  }
}

// The distance from one block to the next: what an overflow needs to guess.
static void sample_strides(uintptr_t *samples, size_t count, size_t size) {
  static char *blocks[MAX_SAMPLES + 1];
  for (size_t i = 0; i <= count; i++)
    blocks[i] = allocate(size);
  for (size_t i = 0; i < count; i++)
    samples[i] = (uintptr_t)blocks[i + 1] - (uintptr_t)blocks[i];
  for (size_t i = 0; i <= count; i++)
    free(blocks[i]);
}

// The next address in many copies of one heap: what is left to guess when all else is known.
static void sample_forks(uintptr_t *samples, size_t count, size_t size) {
  // Fill the pool first, or the children would differ merely in where they map new slabs.
  free(allocate(size));
  for (size_t i = 0; i < count; i++) {
    if (fork() == 0) {
      samples[i] = (uintptr_t)allocate(size);
      _exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
  }
}

static size_t count_equal_pairs(const uintptr_t *samples, size_t count) {
  size_t pairs = 0;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < i; j++)
      pairs += samples[i] == samples[j];
  return pairs;
}

static size_t expected_pairs(size_t count, size_t bits) { return count * (count - 1) / 2 >> bits; }

int main(int argc, char **argv) {
  REQUIRE(argc > 3);
  void (*sample)(uintptr_t *, size_t, size_t) = strcmp(argv[1], "reuse") == 0     ? sample_reuse
                                                : strcmp(argv[1], "strides") == 0 ? sample_strides
                                                : strcmp(argv[1], "forks") == 0   ? sample_forks
                                                                                  : NULL;
  REQUIRE(sample);
  size_t bits = to_size(argv[2]), count = MIN_SAMPLES;
  while (expected_pairs(count, bits) < MIN_EXPECTED_PAIRS)
    count++;
  REQUIRE(count <= MAX_SAMPLES);
  uintptr_t *samples = mmap(NULL, count * sizeof *samples, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(samples != MAP_FAILED);

  for (int i = 3; i < argc; i++) {
    sample(samples, count, to_size(argv[i]));
    size_t pairs = count_equal_pairs(samples, count), expected = expected_pairs(count, bits);
    if (10 * pairs > 13 * expected) {
      fprintf(stderr, "%s, %s bytes: fewer than %zu bits: %zu equal pairs, not %zu\n", argv[1],
              argv[i], bits, pairs, expected);
      return 1;
    }
  }
}
