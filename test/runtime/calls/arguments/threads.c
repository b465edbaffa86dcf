// Threads: each argument of the rows in threads.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

static pthread_attr_t attributes;
static pthread_barrier_t barrier;

static void *idle(void *unused) { return NULL; }
static int idle_c11(void *unused) { return 0; }

static pthread_t started(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, idle, NULL) == 0);
  return thread;
}

static void prepare(void) {
  REQUIRE(pthread_attr_init(&attributes) == 0 && pthread_barrier_init(&barrier, NULL, 1) == 0);
  REQUIRE(pthread_setname_np(pthread_self(), "fifteen letters") == 0);
}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(pthread_create, ROOM(sizeof(void *)), COPY(&attributes, 56), idle, NULL)
CALL(pthread_join, started(), ROOM(sizeof(void *)))
CALL(pthread_tryjoin_np, started(), ROOM(sizeof(void *)))
CALL(pthread_timedjoin_np, started(), ROOM(sizeof(void *)), ROOM(sizeof(struct timespec)))
#if __GLIBC_PREREQ(2, 31)
CALL(pthread_clockjoin_np, started(), ROOM(sizeof(void *)), CLOCK_MONOTONIC,
     ROOM(sizeof(struct timespec)))
#endif
CALL(thrd_create, ROOM(sizeof(void *)), idle_c11, NULL)
CALL(thrd_join, started(), ROOM(sizeof(int)))
CALL(thrd_sleep, ROOM(sizeof(struct timespec)), ROOM(sizeof(struct timespec)))
CALL(pthread_key_create, ROOM(sizeof(int)), NULL)
CALL(tss_create, ROOM(sizeof(int)), NULL)
CALL(pthread_setcancelstate, 0, ROOM(sizeof(int)))
CALL(pthread_setcanceltype, 0, ROOM(sizeof(int)))

CALL(pthread_getname_np, pthread_self(), ROOM(sizeof "fifteen letters"), 300)
CALL(pthread_setname_np, pthread_self(), TEXT("name"))
CALL(pthread_getcpuclockid, pthread_self(), ROOM(sizeof(int)))
CALL(pthread_getschedparam, pthread_self(), ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_setschedparam, pthread_self(), SCHED_OTHER, ROOM(sizeof(int)))
CALL(pthread_getaffinity_np, pthread_self(), 128, ROOM(128))
CALL(pthread_setaffinity_np, pthread_self(), 128, ROOM(8))

CALL(pthread_attr_init, ROOM(sizeof(pthread_attr_t)))
CALL(pthread_getattr_default_np, ROOM(sizeof(pthread_attr_t)))
CALL(pthread_getattr_np, pthread_self(), ROOM(sizeof(pthread_attr_t)))
CALL(pthread_attr_destroy, ROOM(56))
CALL(pthread_setattr_default_np, ROOM(56))
CALL(pthread_attr_getdetachstate, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_getschedparam, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_getschedpolicy, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_getinheritsched, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_getscope, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_getguardsize, ROOM(56), ROOM(sizeof(void *)))
CALL(pthread_attr_getstacksize, ROOM(56), ROOM(sizeof(void *)))
CALL(pthread_attr_getstackaddr, ROOM(56), ROOM(sizeof(void *)))
CALL(pthread_attr_getstack, ROOM(56), ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(pthread_attr_getaffinity_np, ROOM(56), 128, ROOM(128))
#if __GLIBC_PREREQ(2, 32)
CALL(pthread_attr_getsigmask_np, ROOM(56), ROOM((NSIG - 1) / 8))
#endif
CALL(pthread_attr_setdetachstate, ROOM(56), 0)
CALL(pthread_attr_setschedpolicy, ROOM(56), 0)
CALL(pthread_attr_setinheritsched, ROOM(56), 0)
CALL(pthread_attr_setscope, ROOM(56), 0)
CALL(pthread_attr_setguardsize, ROOM(56), 0)
CALL(pthread_attr_setstacksize, ROOM(56), 0)
CALL(pthread_attr_setstackaddr, ROOM(56), 0)
CALL(pthread_attr_setschedparam, ROOM(56), ROOM(sizeof(int)))
CALL(pthread_attr_setstack, ROOM(56), ROOM(MIB), MIB)
CALL(pthread_attr_setaffinity_np, ROOM(56), 128, ROOM(128))
#if __GLIBC_PREREQ(2, 32)
CALL(pthread_attr_setsigmask_np, ROOM(56), ROOM(sizeof(sigset_t)))
#endif

CALL(pthread_mutex_init, ROOM(sizeof(pthread_mutex_t)), ROOM(sizeof(int)))
CALL(mtx_init, ROOM(sizeof(pthread_mutex_t)), mtx_plain)
CALL(pthread_mutex_destroy, ROOM(END_OF(pthread_mutex_t, __data.__kind)))
CALL(mtx_destroy, ROOM(END_OF(pthread_mutex_t, __data.__kind)))
CALL(pthread_mutex_consistent, ROOM(END_OF(pthread_mutex_t, __data.__kind)))
CALL(pthread_mutex_getprioceiling, ROOM(END_OF(pthread_mutex_t, __data.__kind)), ROOM(sizeof(int)))
CALL(pthread_mutex_setprioceiling, ROOM(END_OF(pthread_mutex_t, __data.__kind)), 0,
     ROOM(sizeof(int)))
CALL(pthread_cond_init, ROOM(sizeof(pthread_cond_t)), ROOM(sizeof(int)))
CALL(cnd_init, ROOM(sizeof(pthread_cond_t)))
CALL(pthread_cond_destroy, ROOM(sizeof(pthread_cond_t)))
CALL(cnd_destroy, ROOM(sizeof(pthread_cond_t)))
CALL(pthread_rwlock_init, ROOM(sizeof(pthread_rwlock_t)), ROOM(8))
CALL(pthread_spin_init, ROOM(sizeof(int)), 0)
CALL(pthread_barrier_init, ROOM(20), ROOM(sizeof(int)), 1)
CALL(pthread_barrier_destroy, COPY(&barrier, 20))
CALL(pthread_mutexattr_init, ROOM(sizeof(pthread_mutexattr_t)))
CALL(pthread_condattr_init, ROOM(sizeof(int)))
CALL(pthread_barrierattr_init, ROOM(sizeof(int)))
CALL(pthread_rwlockattr_init, ROOM(8))
CALL(pthread_mutexattr_getpshared, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_mutexattr_gettype, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_mutexattr_getprotocol, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_mutexattr_getprioceiling, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_mutexattr_getrobust, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_condattr_getpshared, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_condattr_getclock, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_barrierattr_getpshared, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_rwlockattr_getkind_np, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(pthread_rwlockattr_getpshared, ROOM(8), ROOM(sizeof(int)))
CALL(pthread_mutexattr_setpshared, ROOM(sizeof(int)), 0)
CALL(pthread_mutexattr_settype, ROOM(sizeof(int)), 0)
CALL(pthread_mutexattr_setprotocol, ROOM(sizeof(int)), 0)
CALL(pthread_mutexattr_setprioceiling, ROOM(sizeof(int)), 0)
CALL(pthread_mutexattr_setrobust, ROOM(sizeof(int)), 0)
CALL(pthread_condattr_setpshared, ROOM(sizeof(int)), 0)
CALL(pthread_condattr_setclock, ROOM(sizeof(int)), 0)
CALL(pthread_barrierattr_setpshared, ROOM(sizeof(int)), 0)
CALL(pthread_rwlockattr_setkind_np, ROOM(sizeof(int)), 0)
CALL(pthread_rwlockattr_setpshared, ROOM(8), 0)

CALL(sem_init, ROOM(12), 0, 0)
CALL(sem_getvalue, ROOM(8), ROOM(sizeof(int)))
CALL(sem_open, TEXT(MISSING), 0, 0, 0)
CALL(sem_unlink, TEXT(MISSING))
// NOLINTEND(bugprone-*)
