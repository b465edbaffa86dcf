// A thread that has freed a slab's last block attends to it late. Meanwhile an audit may release
// the slab, and either arena may reuse its record. Follows heap::attend, Arena::attend,
// Arena::addSlab and Slab::destroy.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_SECOND_LOOK | grep 'violated:.*owner'
// RUN: %verify -DWITHOUT_CLEARING_ARENA | grep 'violated:.*owner'
// RUN: %verify -DWITHOUT_LOCK_IN_ATTEND | grep 'violated:.*owner'

// The arenas are 1 and 2.
#define NONE 0

bool locked[3];
byte arena = 1; // Slab::arena.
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
#ifndef WITHOUT_CLEARING_ARENA
    arena = NONE;
#endif
    spare = true
  :: else
  fi
}

active [2] proctype Attend() {
  byte seen;
  seen = arena;
  if
  :: seen == NONE
  :: else ->
#ifndef WITHOUT_LOCK_IN_ATTEND
    lock(seen);
#endif
    if
#ifndef WITHOUT_SECOND_LOOK
    :: arena != seen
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
    arena = self;
    owner = self;
    unlock(self);
    allFree = true
  :: !spare -> unlock(self)
  fi
}

init {
  atomic { run Arena(1); run Arena(2) }
}
