// Finds a process's heap server by its name.
#pragma once

#include "testing.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>

// Allocates nothing, so it starts no server. Empty if there is no such file.
static inline const char *read_proc(pid_t process, const char *name) {
  static char text[8192];
  snprintf(text, sizeof text, "/proc/%d/%s", process, name);
  const int file = open(text, O_RDONLY);
  const ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  text[size < 0 ? 0 : size] = '\0';
  return text;
}

// A number in the process's status.
static inline long field_of(pid_t process, const char *label) {
  const char *line = strstr(read_proc(process, "status"), label);
  REQUIRE(line);
  return strtol(line + strlen(label), NULL, 10);
}

static inline bool is_running(pid_t process) {
  const char *state = strrchr(read_proc(process, "stat"), ')');
  return state && state[2] != 'Z' && state[2] != 'X';
}

// 0 if it has none.
static inline pid_t server_of(pid_t client) {
  char name[32];
  snprintf(name, sizeof name, "secheap:%d\n", client);
  DIR *processes = opendir("/proc");
  REQUIRE(processes);
  pid_t found = 0;
  for (const struct dirent *entry = NULL; !found && (entry = readdir(processes));) {
    const pid_t each = (pid_t)strtol(entry->d_name, NULL, 10);
    if (each != 0 && strcmp(read_proc(each, "comm"), name) == 0 && is_running(each))
      found = each;
  }
  closedir(processes);
  return found;
}

static inline void require_end_of(pid_t process) {
  for (int waited = 0; is_running(process); waited++) {
    REQUIRE(waited < 200000);
    usleep(100);
  }
}

static inline void churn(int rounds) {
  for (int round = 0; round < rounds; round++)
    free(allocate(round % 500 == 499 ? 200000 : round % 300));
}
