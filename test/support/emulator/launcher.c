// FOLDER/NAME runs FOLDER/guest/NAME under qemu-user. It is a static program of the host's, so
// LD_PRELOAD passes it by. A guest can start a launcher too, which needs no binfmt_misc.
#define _GNU_SOURCE
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The words of its command, which the build defines.
#ifndef EMULATOR
#define EMULATOR "/usr/bin/qemu-aarch64"
#endif

enum { FAILED = 127 };

int main(int argc, char **argv) {
  char self[PATH_MAX] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
    return FAILED;
  char *name = strrchr(self, '/');
  *name++ = '\0';
  char *guest = NULL;
  if (asprintf(&guest, "%s/guest/%s", self, name) < 0)
    return FAILED;

  char *command[argc + 16];
  size_t count = 0;
  char *const emulator[] = {EMULATOR, "-0", argv[0]};
  for (size_t i = 0; i < sizeof emulator / sizeof *emulator; i++)
    command[count++] = emulator[i];
  // These are for the guest's loader, not for the emulator's.
  const char *const variables[] = {"LD_PRELOAD", "GLIBC_TUNABLES"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *value = getenv(variables[i]);
    if (!value)
      continue;
    command[count++] = "-E";
    if (asprintf(&command[count++], "%s=%s", variables[i], value) < 0)
      return FAILED;
    unsetenv(variables[i]);
  }
  command[count++] = guest;
  for (int i = 1; i <= argc; i++)
    command[count++] = argv[i];
  execv(command[0], command);
  perror(command[0]);
  return FAILED;
}
