// With "wrong" it makes two mistakes. With "wait" it says so, and waits for its input to end.
#include "testing.h"

__attribute__((noinline)) static void copy_name(size_t room) {
  strcpy(allocate(room), OPAQUE("a name"));
  OPAQUE(room);
}

__attribute__((noinline)) static void drop(char *block) {
  free(block);
  OPAQUE(block);
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "wait") == 0)
    return !wait_for_end_of_input();
  copy_name(is_wrong(argv) ? 6 : 7);
  char *block = allocate(1);
  drop(block);
  drop(is_wrong(argv) ? block : NULL);
}
