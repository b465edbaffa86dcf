// A program that is linked with the runtime on a newer glibc may need nothing else of that. Its
// start-up code then leaves the constructors to a libc that does not run them.
// REQUIRES: split-glibc
// RUN: gcc %s -L%prefix/lib -lsecheap -o %t
// RUN: %glibc_dir/ld-linux-x86-64.so.2 --library-path %glibc_dir:%prefix/lib %t

static int constructed;

__attribute__((constructor)) static void construct(void) { constructed++; }

int main(void) { return constructed != 1; }
