// What must hold between a slab's records. Only a build with SECHEAP_DEBUG looks.
#pragma once

namespace secheap::heap {

struct Slab;

// The caller holds the arena's lock. Frees may go on meanwhile.
#ifdef SECHEAP_DEBUG
void assertInvariants(Slab &slab);
#else
inline void assertInvariants(Slab &) {}
#endif

} // namespace secheap::heap
