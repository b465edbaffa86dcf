// Threads and child processes.
#pragma once

#include "testing.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

// NOLINTBEGIN(modernize-*): C includes this too.

static inline pthread_t start_thread(void *(*work)(void *), void *argument) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, work, argument) == 0);
  return thread;
}

static inline void *join_thread(pthread_t thread) {
  void *result = NULL;
  REQUIRE(pthread_join(thread, &result) == 0);
  return result;
}

static inline void require_success(pid_t child) {
  int status = -1;
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static inline void in_child(void (*work)(void)) {
  pid_t child = fork();
  if (child == 0) {
    alarm(100); // Leave no deadlocked child behind.
    work();
    _exit(0);
  }
  require_success(child);
}

// A child whose standard error is kept.
struct captured {
  pid_t id;
  int pipe;
  int status;
  char errors[4 * KIB];
};

// True in the child.
static inline bool fork_captured(struct captured *child) {
  int ends[2];
  REQUIRE(pipe(ends) == 0 && (child->id = fork()) >= 0);
  REQUIRE(child->id != 0 || dup2(ends[1], STDERR_FILENO) == STDERR_FILENO);
  close(ends[1]);
  child->pipe = ends[0];
  return child->id == 0;
}

static inline void await_captured(struct captured *child) {
  FILE *errors = fdopen(child->pipe, "r");
  REQUIRE(errors);
  child->errors[fread(child->errors, 1, sizeof child->errors - 1, errors)] = '\0';
  while (getc(errors) != EOF)
    continue;
  REQUIRE(fclose(errors) == 0 && waitpid(child->id, &child->status, 0) == child->id);
}

// Whether SecHeap has ended it, with these words in the report.
static inline bool was_stopped(const struct captured *child, const char *words) {
  return WIFSIGNALED(child->status) && WTERMSIG(child->status) == SIGABRT &&
         strstr(child->errors, words);
}

// NOLINTEND(modernize-*)
