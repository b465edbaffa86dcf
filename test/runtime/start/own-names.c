// A library keeps its own functions and variables, though libc has checked functions of their
// names.
// RUN: %cc -w -std=c11 -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %cc -w -std=c11 %s %t.so -o %t && %preload %t
// RUN: %cc -w -std=c11 %s %runtime_a %t.so -o %t && %t

// Without libc's headers, whose declarations differ.
// NOLINTBEGIN(clang-diagnostic-*, misc-use-internal-linkage)
void *malloc(unsigned long size);
int connect(int socket, char *label, int length);
int snprintf(char *to, unsigned long size, const char *format, ...);
int dprintf(int level, const char *format, ...);
int count_up(void);

#ifdef LIBRARY
int rindex;

int count_up(void) { return ++rindex; }
int connect(int socket, char *label, int length) { return socket + length; }
int snprintf(char *to, unsigned long size, const char *format, ...) { return -7; }
int dprintf(int level, const char *format, ...) { return level + *format; }
#else
int main(void) {
  char *small = malloc(1);
  return count_up() != 1 || connect(1, small, 100) != 101 ||
         snprintf(small, 100, "too long") != -7 || dprintf(1000, "a") != 1000 + 'a';
}
#endif
// NOLINTEND(clang-diagnostic-*, misc-use-internal-linkage)
