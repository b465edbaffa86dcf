// What the load checks share: their flags, their caps and their view of the process's memory.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <initializer_list>
#include <string>
#include <sys/resource.h>
#include <unistd.h>

namespace load {

constexpr size_t kMiB = size_t{1} << 20;
constexpr int kPassed = 0;
constexpr int kFailed = 1;
constexpr int kNoVerdict = 2;

[[noreturn]] inline void finish(int status, const char *verdict) {
  std::puts(verdict);
  std::fflush(stdout);
  _exit(status);
}

struct Flag {
  const char *name;
  size_t *value;
  const char *meaning;
};

inline bool parseFlag(const std::string &argument, const Flag &flag) {
  const std::string prefix = std::string("--") + flag.name + "=";
  if (argument.rfind(prefix, 0) != 0)
    return false;
  char *end = nullptr;
  const long value = std::strtol(argument.c_str() + prefix.size(), &end, 10);
  if (*end != '\0' || value <= 0)
    return false;
  *flag.value = value;
  return true;
}

inline void parseFlags(int argc, char **argv, std::initializer_list<Flag> flags) {
  for (int i = 1; i < argc; i++) {
    bool known = false;
    for (const Flag &flag : flags)
      known |= parseFlag(argv[i], flag);
    if (known)
      continue;
    std::printf("usage: %s [--FLAG=POSITIVE_NUMBER]...\n", argv[0]);
    for (const Flag &flag : flags)
      std::printf("  --%-14s %s (%zu)\n", flag.name, flag.meaning, *flag.value);
    std::fflush(stdout);
    _exit(std::strcmp(argv[i], "--help") == 0 ? kPassed : kNoVerdict);
  }
}

// A heap that leaks or hangs must not take the machine with it.
inline void setCaps(size_t mebibytes, size_t seconds) {
  const rlimit limit = {mebibytes * kMiB, mebibytes * kMiB};
  if (setrlimit(RLIMIT_AS, &limit) != 0)
    finish(kNoVerdict, "NO VERDICT: cannot set the cap on memory");
  alarm(seconds);
}

// Writes to every page, as a program would.
inline void *touch(void *block, size_t size) {
  constexpr size_t kLeastPage = 4096;
  if (!block)
    finish(kFailed, "FAIL: an allocation failed under the cap on memory");
  for (size_t offset = 0; offset < size; offset += kLeastPage)
    static_cast<volatile char *>(block)[offset] = 1;
  return block;
}

// A figure from /proc/self/status, such as "VmRSS:".
inline double statusMiB(const char *field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.rfind(field, 0) == 0)
      return std::stod(line.substr(std::strlen(field))) / 1024;
  finish(kNoVerdict, "NO VERDICT: cannot read /proc/self/status");
}

} // namespace load
