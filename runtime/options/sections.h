// The lines of the host's file of options, and which of them hold for one program.
#pragma once

#include "base/text.h"

namespace secheap {

inline constexpr char kHostFilePath[] = "/etc/secheap.conf";

// The file as one program sees it. Without a file the text is empty.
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

struct HostLine {
  enum Kind : uint8_t { Settings, Section, BadSection };

  size_t number = 0;
  Kind kind = Settings;
  Text text;           // The settings, or the section's name, without comment and outer blanks.
  bool applies = true; // A bad section applies to no program, so that its lines reach none.
};

class HostScanner {
public:
  explicit HostScanner(const HostOptions &file) : host(file), rest(file.text) {}

  // Skips lines that say nothing. Null at the end of the text.
  const HostLine *next();

private:
  const HostOptions &host;
  Text rest;
  HostLine line;
};

} // namespace secheap
