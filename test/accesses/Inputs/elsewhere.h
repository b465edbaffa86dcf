// Accesses in another file, which has only the pointer.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void store_at(char *pointer, ptrdiff_t index);
char load_at(const char *pointer, ptrdiff_t index);
void fill_bytewise(char *pointer, size_t count);
void fill_by_libc(void *pointer, size_t count);

#ifdef __cplusplus
}
#endif
