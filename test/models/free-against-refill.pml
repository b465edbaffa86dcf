// Two threads free into a slab while a third refills from it, and an audit follows. Follows
// freeSmall and countFree in heap/block.h, Arena::review, Pool::gather, and the counts of
// heap/slab.h.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DDOUBLE_FREE | grep -x holds
// RUN: %verify -DDOUBLE_FREE -DWITHOUT_CAS | grep 'violated:.*reports'
// RUN: %verify -DWITHOUT_LOCK_IN_ATTEND | grep 'violated:.*released'
// A count can be too high, so only the states may release a slab.
// RUN: %verify -DWITHOUT_RECOUNT | grep 'violated:.*released'
// Threads lose each other's counts, so without the audit a slab can be forgotten.
// RUN: %verify -DWITHOUT_AUDIT | grep 'violated:.*forgotten'

#define SLOTS 2
#define THRESHOLD 1
#define LIKELY_FREE (frees - retaken)

mtype = {Live, Claimed, Free, Drawn};

mtype state[SLOTS] = Live;
short frees, dueAt = THRESHOLD;  // In the slot table, and used without the lock.
short retaken, freesBeforeScan; // These and isInUsed need the lock.
bool isInUsed, locked, released;
byte reports;

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

inline setDue() { dueAt = retaken + (isInUsed -> SLOTS : THRESHOLD) }

inline recount() {
  seen = frees;
  free = (state[0] == Free);
  d_step {
    free = free + (state[1] == Free);
    retaken = seen - free;
    freesBeforeScan = retaken;
    seen = 0
  }
}

inline review(recounts) {
  if
  :: released
  :: else ->
    if
    :: recounts || LIKELY_FREE >= SLOTS ->
#ifdef WITHOUT_RECOUNT
      if
      :: recounts -> recount()
      :: else -> free = SLOTS
      fi
#else
      recount()
#endif
    :: else
    fi;
    if
    :: free == SLOTS ->
      assert(!released && state[0] == Free && state[1] == Free);
      released = true
    :: else ->
      if
      :: !isInUsed && LIKELY_FREE >= THRESHOLD -> freesBeforeScan = frees; isInUsed = true
      :: else
      fi;
      setDue()
    fi;
    free = 0
  fi
}

inline endScan() {
  d_step {
    isInUsed = false;
    retaken = (freesBeforeScan > retaken -> freesBeforeScan : retaken);
    freesBeforeScan = frees
  };
  retaken = (LIKELY_FREE < 0 -> freesBeforeScan : retaken);
  setDue();
  isInUsed = (LIKELY_FREE >= THRESHOLD)
}

inline release(slot) {
  won = (state[slot] == Live);
#ifdef WITHOUT_CAS
  state[slot] = (won -> Claimed : state[slot]);
#else
  atomic {
    won = (won && state[slot] == Live);
    state[slot] = (won -> Claimed : state[slot])
  };
#endif
  if
  :: !won -> reports++
  :: won ->
    state[slot] = Free; // Once it has been wiped.
    seen = frees + 1;
    frees = seen;
    if
    :: seen >= dueAt ->
#ifdef WITHOUT_LOCK_IN_ATTEND
      review(false)
#else
      lock();
      review(false);
      unlock()
#endif
    :: else
    fi
  fi
}

proctype Freer(byte mine) {
  bool won;
  short seen, free;
  release(mine)
}

proctype Refiller() {
  bool won;
  short seen, free;
  byte cursor, drawn = SLOTS;
  lock();
  if
  :: !released && isInUsed ->
    do
    :: cursor < SLOTS ->
      if
      :: state[cursor] == Free && drawn == SLOTS ->
        // A plain store is enough only while nobody else can change a free state.
        atomic { assert(!released && state[cursor] == Free); state[cursor] = Drawn };
        drawn = cursor;
        retaken++;
        setDue();
        // The scan may pause here, with the lock open, until the next refill.
        unlock();
        lock()
      :: else
      fi;
      cursor++
    :: else -> break
    od;
    endScan()
  :: else
  fi;
  unlock();
  // A second free that comes after the slot's reuse looks like the new owner's, to any heap.
#ifndef DOUBLE_FREE
  if
  :: drawn < SLOTS ->
    assert(!released && state[drawn] == Drawn);
    state[drawn] = Live;
    release(drawn)
  :: skip
  fi
#endif
}

// An audit may also come at any time, and so between a free and its count.
proctype Auditor() {
  short seen, free;
  lock();
  review(true);
  unlock()
}

init {
  short seen, free;
  bool forgotten;
  atomic {
    run Freer(0);
    run Freer(1);
#ifdef DOUBLE_FREE
    run Freer(0);
#else
    run Auditor();
#endif
    run Refiller()
  };
  _nr_pr == 1;
#ifdef DOUBLE_FREE
  assert(reports == 1);
#else
  assert(reports == 0);
#endif
#ifndef WITHOUT_AUDIT
  review(true);
#endif
  free = (state[0] == Free) + (state[1] == Free);
  forgotten = !released && (free == SLOTS || (free >= THRESHOLD && !isInUsed));
  assert(!forgotten)
}
