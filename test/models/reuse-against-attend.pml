// A thread that has freed a slab's last block attends to it late. Meanwhile an audit may release
// the slab, and either arena may reuse its record. Follows Arena::attend and Arena::addSlab.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_SECOND_LOOK | grep 'violated:.*owner'
// RUN: %verify -DWITHOUT_CLEARING_POOL | grep 'violated:.*owner'
// RUN: %verify -DWITHOUT_LOCK_IN_ATTEND | grep 'violated:.*owner'

// Arenas 1 and 2 have one pool each, of the same number.
#define NONE 0

bool locked[3];
byte pool = 1;  // Slab::pool.
byte owner = 1; // The arena whose lists hold the slab.
bool spare;     // The record waits for reuse.
bool allFree = true;

inline lock(which) { atomic { !locked[which] -> locked[which] = true } }
inline unlock(which) { locked[which] = false }

inline review(reviewer) {
  assert(owner == reviewer);
  if
  :: allFree ->
    atomic { assert(owner == reviewer); owner = NONE };
#ifndef WITHOUT_CLEARING_POOL
    pool = NONE;
#endif
    spare = true
  :: else
  fi
}

active [2] proctype Attend() {
  byte seen;
  seen = pool;
  if
  :: seen == NONE
  :: else ->
#ifndef WITHOUT_LOCK_IN_ATTEND
    lock(seen);
#endif
    if
#ifndef WITHOUT_SECOND_LOOK
    :: pool != seen
#endif
    :: else -> review(seen)
    fi;
#ifndef WITHOUT_LOCK_IN_ATTEND
    unlock(seen)
#endif
  fi
}

proctype Arena(byte self) {
  lock(self);
  if
  :: owner == self -> review(self)
  :: else
  fi;
  unlock(self);

  lock(self);
  if
  :: atomic { spare -> spare = false };
    allFree = false;
    pool = self;
    owner = self;
    unlock(self);
    allFree = true
  :: !spare -> unlock(self)
  fi
}

init {
  atomic { run Arena(1); run Arena(2) }
}
