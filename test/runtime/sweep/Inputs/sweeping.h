// Runs calls that block, each in a thread of its own, while the first thread sweeps.
#pragma once

#include "testing.h"

#include <malloc.h>
#include <pthread.h>

typedef void Job(void);

static unsigned jobs_left;

static void *run_job(void *job) {
  ((Job *)job)();
  __atomic_fetch_sub(&jobs_left, 1, __ATOMIC_RELEASE);
  return NULL;
}

static inline void start_jobs(Job *const *jobs, unsigned count) {
  jobs_left = count;
  for (unsigned i = 0; i < count; i++)
    REQUIRE(pthread_create(&(pthread_t){0}, NULL, run_job, (void *)jobs[i]) == 0);
}

static inline void sweep_beside(Job *const *jobs, unsigned count) {
  start_jobs(jobs, count);
  while (__atomic_load_n(&jobs_left, __ATOMIC_ACQUIRE) != 0) {
    malloc_trim(0); // It sweeps first.
    usleep(1000);
  }
}
