// Fills os::libc in a static program, which has no symbols at run time.
#pragma once

namespace secheap::bind {

void findLinkedLibc();

} // namespace secheap::bind
