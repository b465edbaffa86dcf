// Runs another program without the process noticing: no SIGCHLD, no child that wait() sees, no
// descriptor, no shell and no malloc.
#pragma once

#include "base/text.h"

namespace secheap::os {

// False in privileged programs, and where a seccomp filter might punish the attempt.
bool mayRunTools();

// Searches the absolute folders of PATH.
bool findTool(Text name, TextBuffer &path);

// Returns what the tool printed, as far as it fits, or nothing if it failed or took too long. Its
// environment is empty.
Text runTool(const char *const *arguments, char *output, size_t capacity, unsigned seconds);

} // namespace secheap::os
