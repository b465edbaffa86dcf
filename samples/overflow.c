// Joins a folder and a file name, in a block that has no room for the terminator.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *join_path(const char *folder, const char *name) {
  char *path = malloc(strlen(folder) + strlen("/") + strlen(name));
  if (path)
    sprintf(path, "%s/%s", folder, name);
  return path;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s FOLDER NAME\n", argv[0]);
    return 2;
  }
  char *path = join_path(argv[1], argv[2]);
  if (!path)
    return 1;
  puts(path);
  free(path);
  return 0;
}
