// Two threads free into a slab while a third refills from it, and an audit follows.
// Follows entry/allocate.h, heap/block.h, Pool::gather, Pool::review and Slab::takeFree.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DDOUBLE_FREE | grep -x holds
// RUN: %verify -DDOUBLE_FREE -DWITHOUT_CAS | grep 'violated:.*reports'
// RUN: %verify -DWITHOUT_LOCK_IN_ATTEND | grep 'violated:.*released'
// The countdown loses updates, so without the audit a slab can be forgotten.
// RUN: %verify -DWITHOUT_AUDIT | grep 'violated:.*forgotten'

#define SLOTS 2
#define THRESHOLD 1

mtype = {Live, Free, Drawn, Parked, Queued, Scanning};

mtype state[SLOTS] = Live;
mtype stage = Parked;
short countdown = THRESHOLD;
bool locked, released, freedDuringScan;
byte reports;

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

inline review() {
  countdown = SLOTS;
  free = (state[0] == Free);
  free = free + (state[1] == Free);
  if
  :: free == SLOTS ->
    assert(!released && state[0] == Free && state[1] == Free);
    released = true
  :: else ->
    if
    :: stage == Scanning -> freedDuringScan = true
    :: stage == Parked && free >= THRESHOLD -> stage = Queued
    :: else
    fi;
    countdown = countdown - (SLOTS - ((stage == Parked -> THRESHOLD : SLOTS) - free))
  fi;
  free = 0
}

inline reviewUnlessReleased() {
  if
  :: !released -> review()
  :: else
  fi
}

inline release(slot) {
  won = (state[slot] == Live);
#ifdef WITHOUT_CAS
  state[slot] = (won -> Free : state[slot]);
#else
  atomic {
    won = (won && state[slot] == Live);
    state[slot] = (won -> Free : state[slot])
  };
#endif
  if
  :: !won -> reports++
  :: won ->
    left = countdown - 1;
    countdown = left;
    if
    :: left <= 0 ->
#ifdef WITHOUT_LOCK_IN_ATTEND
      reviewUnlessReleased()
#else
      lock();
      reviewUnlessReleased();
      unlock()
#endif
    :: else
    fi
  fi
}

proctype Freer(byte mine) {
  bool won;
  short left, free;
  release(mine)
}

proctype Refiller() {
  bool won;
  short left, free;
  byte cursor, drawn = SLOTS;
  lock();
  if
  :: !released && stage == Queued ->
    stage = Scanning;
    countdown = THRESHOLD;
    do
    :: cursor < SLOTS ->
      if
      :: state[cursor] == Free && drawn == SLOTS ->
        // A plain store is enough only while nobody else can change a free state.
        atomic { assert(!released && state[cursor] == Free); state[cursor] = Drawn };
        drawn = cursor;
        // The scan may pause here, with the lock open, until the next refill.
        unlock();
        lock()
      :: else
      fi;
      cursor++
    :: else -> break
    od;
    stage = Parked;
    if
    :: freedDuringScan -> review()
    :: else
    fi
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

init {
  short free;
  bool forgotten;
  atomic {
    run Freer(0);
    run Freer(1);
#ifdef DOUBLE_FREE
    run Freer(0);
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
  reviewUnlessReleased();
#endif
  free = (state[0] == Free) + (state[1] == Free);
  forgotten = !released && (free == SLOTS || (free >= THRESHOLD && stage == Parked));
  assert(!forgotten)
}
