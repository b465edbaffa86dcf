// What must hold between the heap's records. Only a build with SECHEAP_DEBUG looks.
#pragma once

namespace secheap::heap {

struct Pool;
struct Slab;

// The caller holds the arena's lock. Frees may go on meanwhile.
#ifdef SECHEAP_DEBUG
void assertInvariants(Slab &slab);
void assertInvariants(Pool &pool);
#else
inline void assertInvariants(Slab &) {}
inline void assertInvariants(Pool &) {}
#endif

} // namespace secheap::heap
