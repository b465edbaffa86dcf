#include "entry/fork.h"

#include "entry/start.h"

#include <pthread.h>

extern "C" {
void _IO_list_lock();
void _IO_list_unlock();
void _IO_list_resetlock();
}

namespace secheap::entry {
namespace {

// Another handler may fork again while this thread holds every lock.
SECHEAP_THREAD_LOCAL unsigned depth;

// fork takes the lock of the list of streams after the handlers have run. A thread that holds it
// may be waiting for one that allocates, so it must come before ours, as it does before glibc's.
void prepare() {
  _IO_list_lock();
  if (depth++ == 0)
    process->backend.beforeFork();
}

void resumeParent() {
  if (--depth == 0)
    process->backend.afterFork(false);
  _IO_list_unlock();
}

void resumeChild() {
  if (--depth == 0)
    process->backend.afterFork(true);
  _IO_list_resetlock();
}

} // namespace

void registerForkHandlers() { pthread_atfork(prepare, resumeParent, resumeChild); }

} // namespace secheap::entry
