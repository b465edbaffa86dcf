// The first half of start-up: the runtime takes its place in the process.
//
// The loader runs this while it relocates the runtime, before any constructor. So no library can
// keep a pointer to glibc's malloc or to an unchecked function, or register a fork handler ahead of
// ours. The program is not relocated yet, so nothing here may call it, not even for its options.
#pragma once

#include "bind/rebind.h"
#include "bind/standing.h"
#include "options/host_file.h"

namespace secheap::bind {

struct Attachment {
  Standing standing;
  Rebound rebound;
  HostFile hostFile; // Open until start-up has read the options.
};

// Does the work now if the loader could not, as in a static program.
Attachment &attach();

// SECHEAP_OPTIONS, unless the program is privileged.
Text optionsOfUser();

// Warns of the protection that it could not get. Needs the options.
void announceLapses(const Attachment &attachment);

} // namespace secheap::bind
