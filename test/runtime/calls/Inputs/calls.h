// Lets one test cover a libc function and, with -DFORTIFIED, the form that _FORTIFY_SOURCE calls
// in its place. That form is told that the size is unknown, so only SecHeap can object.
#pragma once

#include "testing.h"

void *__memcpy_chk(void *, const void *, size_t, size_t);
void *__memmove_chk(void *, const void *, size_t, size_t);
void *__memset_chk(void *, int, size_t, size_t);
char *__strcpy_chk(char *, const char *, size_t);
char *__stpcpy_chk(char *, const char *, size_t);
char *__strncpy_chk(char *, const char *, size_t, size_t);
char *__strcat_chk(char *, const char *, size_t);
char *__strncat_chk(char *, const char *, size_t, size_t);
int __sprintf_chk(char *, int, size_t, const char *, ...);
int __snprintf_chk(char *, size_t, int, size_t, const char *, ...);

#ifdef FORTIFIED
#define UNKNOWN OPAQUE(SIZE_MAX)
#define memcpy(...) __memcpy_chk(__VA_ARGS__, UNKNOWN)
#define memmove(...) __memmove_chk(__VA_ARGS__, UNKNOWN)
#define memset(...) __memset_chk(__VA_ARGS__, UNKNOWN)
#define strcpy(...) __strcpy_chk(__VA_ARGS__, UNKNOWN)
#define stpcpy(...) __stpcpy_chk(__VA_ARGS__, UNKNOWN)
#define strncpy(...) __strncpy_chk(__VA_ARGS__, UNKNOWN)
#define strcat(...) __strcat_chk(__VA_ARGS__, UNKNOWN)
#define strncat(...) __strncat_chk(__VA_ARGS__, UNKNOWN)
#define sprintf(to, ...) __sprintf_chk(to, 1, UNKNOWN, __VA_ARGS__)
#define snprintf(to, limit, ...) __snprintf_chk(to, limit, 1, UNKNOWN, __VA_ARGS__)
#endif

// A string of `length` letters that lies outside the heap.
static inline const char *letters(size_t length) {
  static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
  return OPAQUE(&alphabet[sizeof alphabet - 1 - length]);
}
