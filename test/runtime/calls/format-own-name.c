// A library's own dprintf, which means something else, still gets its calls.
// RUN: %cc -w -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -w %s %t.so -o %t && %preload %t

#ifdef LIBRARY
int dprintf(int level, const char *format, ...) { return level + *format; }
#else
int dprintf(int level, const char *format, ...);
int main(void) { return dprintf(1000, "a") != 1000 + 'a'; }
#endif
