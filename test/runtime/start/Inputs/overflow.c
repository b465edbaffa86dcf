// With "wait" it says so, and waits for its input to end.
#include "testing.h"

int main(int argc, char **argv) {
  free(allocate(1));
  if (strcmp(argv[1], "wait") == 0)
    return !wait_for_end_of_input();
  strcpy(allocate(is_wrong(argv) ? 4 : 5), OPAQUE("four"));
}
