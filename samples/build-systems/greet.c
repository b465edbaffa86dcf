// Greets a user. A name of 16 letters or more runs over into the member that follows it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct user {
  char name[16];
  int is_admin;
};

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s NAME\n", argv[0]);
    return 2;
  }
  struct user *user = calloc(1, sizeof *user);
  if (!user)
    return 1;
  strcpy(user->name, argv[1]); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
  printf("Hello, %s %s\n", user->is_admin ? "administrator" : "guest", user->name);
  free(user);
  return 0;
}
