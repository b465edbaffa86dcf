// A slab is released, and its record serves a new slab in either run, while a thread asks about
// an address in the first run. Follows Slab::create, Slab::destroy and map::describe.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_SECOND_LOOK | grep 'violated:.*wasLive'
//
// A known limit: if the record goes to another run and back within one lookup, a dangling pointer
// can pass for live. A live block still never passes for anything else.
// RUN: %verify -DREUSES=2 | grep 'violated:.*wasLive'
// RUN: %verify -DREUSES=2 -DONLY_FALSE_ALARMS | grep -x holds

#ifndef REUSES
#define REUSES 1
#endif
#define ATTEMPTS 4

// One record, with one slot. A base is the number of a run, and stands for the table's origin and
// first. A row counts as one word here; row-against-lookup.pml has both.
bool pointsAtRecord[2];
byte base;
bool live = true;

// What was true of run 0 at some time during the lookup.
bool wasLive, wasDead;

proctype Owner() {
  byte target, reuses;
  do
  :: reuses < REUSES ->
    atomic { live = false; wasDead = true };
    pointsAtRecord[base] = false;
    if
    :: target = 0
    :: target = 1
    fi;
    base = target;
    pointsAtRecord[target] = true;
    atomic { live = true; wasLive = wasLive || target == 0 };
    reuses++
  :: break
  od
}

proctype Lookup() {
  byte attempt, seenBase;
  bool seenLive, answer;
  atomic { wasLive = live && base == 0; wasDead = !wasLive };
  do
  :: attempt == ATTEMPTS -> break
  :: else ->
    attempt++;
    if
    :: pointsAtRecord[0]
    :: !pointsAtRecord[0] -> break
    fi;
    seenBase = base;
    seenLive = live;
    if
#ifdef WITHOUT_SECOND_LOOK
    :: true ->
#else
    :: !pointsAtRecord[0]
    :: pointsAtRecord[0] ->
#endif
      if
#ifndef WITHOUT_SECOND_LOOK
      :: base != seenBase
#endif
      // With another run's base, the offset lies outside the block.
      :: else -> answer = seenLive && seenBase == 0; break
      fi
    fi
  od;
  assert(answer || wasDead);
#ifndef ONLY_FALSE_ALARMS
  assert(!answer || wasLive)
#endif
}

init {
  atomic { pointsAtRecord[0] = true; run Owner(); run Lookup() }
}
