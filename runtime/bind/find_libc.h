// Fills os::libc. Neither function calls anything by its name, which another module may have taken.
#pragma once

namespace secheap::bind {

// False in a static program, and in a dynamic one whose list of modules cannot be seen yet.
bool findSharedLibc();

// For a static program, which has no symbols at run time.
void findLinkedLibc();

} // namespace secheap::bind
