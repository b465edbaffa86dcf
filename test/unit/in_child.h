// The heap starts once in a process, so each set of options and each fault needs a child.
#pragma once

#include "options/options.h"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

namespace secheap::test {

// Returns what `body` returns, from 0 to 99, or a higher number if it fails or dies.
template <class Body> int inChild(const char *chosenOptions, Body body) {
  constexpr int kFailed = 100;
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    parseOptions(options.value, "", chosenOptions, [](Text, void *) { _exit(kFailed); }, nullptr);
    const int result = body();
    fflush(stdout);
    _exit(testing::Test::HasFailure() ? kFailed : result);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kFailed + WTERMSIG(status);
}

} // namespace secheap::test
