// secheap_measure RESULT_FILE TIME_LIMIT [NAME=VALUE]... COMMAND...
//
// Stops itself, so that the caller decides when the clock starts. Once continued, it runs the
// command with those variables set, and writes to the file its peak KiB, its processor seconds and
// the number of blocks that it read from disk.
// A child's peak memory starts at its parent's, so the parent has to be smaller than Python.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUN = 127, EXIT_SIGNAL_BASE = 128 };

static _Noreturn void fail(const char *what) {
  perror(what);
  _exit(EXIT_NOT_RUN);
}

static _Noreturn void run(char **words, unsigned time_limit) {
  for (; words[1] && strchr(*words, '='); words++)
    putenv(*words);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  alarm(time_limit); // It outlasts the exec.
  execvp(*words, words);
  fail(*words);
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fprintf(stderr, "usage: %s RESULT_FILE TIME_LIMIT [NAME=VALUE]... COMMAND...\n", argv[0]);
    return EXIT_NOT_RUN;
  }
  raise(SIGSTOP);
  pid_t child = fork();
  if (child < 0)
    fail("fork");
  if (child == 0)
    run(argv + 3, (unsigned)strtoul(argv[2], NULL, 10));

  int status;
  struct rusage usage;
  if (wait4(child, &status, 0, &usage) < 0)
    fail("wait4");

  double busy = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;

  FILE *result = fopen(argv[1], "w");
  if (!result || fprintf(result, "%ld %f %ld\n", usage.ru_maxrss, busy, usage.ru_inblock) < 0 ||
      fclose(result) != 0)
    fail(argv[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
}
