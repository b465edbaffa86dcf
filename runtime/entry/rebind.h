// Makes lookups that end in libc find the runtime's functions instead.
//
// A library opened with RTLD_DEEPBIND, and dlsym on libc's own handle, bypass the order of symbol
// lookup. They would get glibc's malloc, whose blocks cannot be mixed with ours, and its unchecked
// functions. So libc's symbol table is changed to name ours, which leaves every other binding as it
// was.
//
// The archive has no other way to the checked functions, so it also corrects the bindings that the
// loader has made already. It cannot simply define them: a static program would then be left
// without libc's own.
#pragma once

namespace secheap::entry {

// Does nothing in a static program, or where the kernel refuses.
void rebindLibc();

} // namespace secheap::entry
