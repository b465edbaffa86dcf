// Makes a file so large that its lookups become calls.
#define TIMES_16(x) x x x x x x x x x x x x x x x x

__attribute__((optnone, noinline, used)) static void make_huge(void) {
  volatile int unused = 0;
  TIMES_16(TIMES_16(TIMES_16(unused++; unused++; unused++; unused++; unused++;)))
}
