// The options in force.
#pragma once

#include "base/text.h"
#include "os/memory.h"
#include "os/sealed.h"

namespace secheap {

// Each enumeration follows the words of its row in options.def.
enum class Profile : uint32_t { Default, Fast, Strict };
enum class BackendKind : uint32_t { Local, Server, Shadow };
enum class GuardMethod : uint32_t { Auto, Madvise, Mprotect };
enum class OnError : uint32_t { Abort, Log };
enum class LogFormat : uint32_t { Text, Json };

inline constexpr size_t kMostPathBytes = 1023;
inline constexpr size_t kMostOptionBytes = 64 * kKiB; // Of each source.

// Fields are spelt as users type them. They start as the default profile, since libc calls arrive
// before start-up.
struct Options {
#define SECHEAP_FLAG(name, fast, normal, strict, help) uint32_t name = normal;
#define SECHEAP_NUMBER(name, fast, normal, strict, most, help) uint32_t name = normal;
#define SECHEAP_CHOICE(name, Enumeration, words, help) Enumeration name = {};
#define SECHEAP_PATH(name, normal, help) char name[kMostPathBytes + 1] = normal;
#include "options/options.def"
};

extern SECHEAP_HIDDEN os::Sealed<Options> options;

inline constexpr char kHostFilePath[] = "/etc/secheap.conf";

// The host's file of options as one program sees it. Without a file the text is empty.
struct HostOptions {
  Text text;
  Text program; // The executable's path; empty if it is not known.
  bool isPrivileged = false;

  // Whoever can link a privileged program into a folder can give it any name, so only a whole path
  // is trusted to name one. Links are not followed: a user may own one, or a dead mount may hold
  // it. But nearly everywhere /bin and its kin are links into /usr.
  bool isNamedBy(Text section) const {
    if (section.startsWith("/"))
      return section == program || (program.startsWith("/usr/") && section == program.from(4) &&
                                    (section.startsWith("/bin/") || section.startsWith("/sbin/") ||
                                     section.startsWith("/lib/") || section.startsWith("/lib64/")));
    return !isPrivileged && section.equalsIgnoringCase(program.fileName());
  }
};

using LineSink = void (*)(Text line, void *context);

// Applies the program's `defaults`, the `host`'s file and then the user's `overrides` over the
// profile that they name last. What cannot be used is left out, with one line to `warn` for each
// mistake but the file's. `base` comes before all.
void parseOptions(Options &result, Text defaults, Text overrides, LineSink warn, void *context,
                  Text base = {}, const HostOptions &host = {});

// Only the warnings.
void checkOptions(Text text, LineSink warn, void *context);
void checkOptions(const HostOptions &host, LineSink warn, void *context);

// Two lines for each option: its value and what is allowed, then what it does.
void describeOptions(const Options &current, LineSink print, void *context);

} // namespace secheap
