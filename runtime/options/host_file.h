// Reads the host's file of options, if root alone can have written it. It calls nothing in libc, so
// it works while the loader relocates.
#pragma once

#include "options/options.h"

namespace secheap {

class HostFile {
public:
  // Without a file this costs one failed system call.
  void open(bool isPrivileged);
  // Finds out which program this process runs, if a section could ask. `startedAs` may be null: it
  // is the path that exec was given, and stands in where there is no /proc.
  void findProgram(const char *startedAs);
  // Ends the text's life.
  void close();

  // Warns if the file was refused, and of each line that cannot be used.
  void check(LineSink warn, void *context) const;

  HostOptions contents;

private:
  struct Storage;
  const char *read(long descriptor);

  Storage *storage = nullptr;
  const char *refusal = nullptr;
};

} // namespace secheap
