// The runtime's options as the command line and the environment give them.
#pragma once

#include "Strings.h"
#include "options/options.h"

namespace secheap::command {

struct Settings {
  std::string Profile;
  std::string Program; ///< Whose sections of the host's file count. If empty, none do.
  Words Assignments;   ///< Each is one key=value, whatever the value holds.

  /// SECHEAP_OPTIONS, and these after it. Throws an Error if one of these cannot be used.
  std::string text() const;
};

/// The options of this command's own executable: the host's file, and \p Text over it. Warns of
/// what it cannot use, unless \p Quietly.
Options parse(const std::string &Text, bool Quietly = false);

/// The same for the executable whose real path is \p Path, which may be empty.
Options parseFor(const std::string &Path, const std::string &Text, bool Quietly = false);

} // namespace secheap::command
