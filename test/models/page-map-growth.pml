// Threads add leaves to the page map and assign their chunks, while another looks chunks up.
// Follows map::cover, map::assign and map::rowAt. NONE stands for the empty leaf and the foreign
// table. The lock is left out, since a lone thread's signal handlers pass it. A row counts as one
// word here; row-against-lookup.pml has both.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_CAS | grep 'violated:.*found'
// RUN: %verify -DWITHOUT_EXCHANGE | grep 'violated:.*found'

#define GROWERS 4
#define NONE 0
// Growers 0 and 1 race for root entry 0, and growers 2 and 3 add entries 1 and 2, a chunk each.
#define ROOT_OF(chunk) (chunk < 2 -> 0 : chunk - 1)
#define ENTRY(leaf, chunk) entries[leaf * 2 + (chunk == 1)]
#define TABLE_OF(chunk) (chunk + 1)
#define SPARE_OR_NEW (spareLeaf == NONE -> mine + 1 : spareLeaf)

byte root[3];
byte entries[(GROWERS + 1) * 2];
byte spareLeaf;
bool assigned[GROWERS];

proctype Grower(byte mine) {
  byte leaf;
  if
  :: root[ROOT_OF(mine)] != NONE
  :: else ->
#ifdef WITHOUT_EXCHANGE
    leaf = SPARE_OR_NEW;
    spareLeaf = NONE;
#else
    d_step { leaf = SPARE_OR_NEW; spareLeaf = NONE };
#endif
#ifdef WITHOUT_CAS
    root[ROOT_OF(mine)] = leaf
#else
    if
    :: atomic { root[ROOT_OF(mine)] == NONE -> root[ROOT_OF(mine)] = leaf }
    :: root[ROOT_OF(mine)] != NONE -> spareLeaf = leaf
    fi
#endif
  fi;
  leaf = root[ROOT_OF(mine)];
  d_step { ENTRY(leaf, mine) = TABLE_OF(mine); assigned[mine] = true; leaf = NONE }
}

proctype Lookup() {
  byte wanted, leaf, found;
  bool expected;
  atomic { select(wanted : 0 .. 3); expected = assigned[wanted] };
  leaf = root[ROOT_OF(wanted)];
  found = (leaf == NONE -> NONE : ENTRY(leaf, wanted));
  assert(found == TABLE_OF(wanted) || (found == NONE && !expected))
}

init {
  atomic { run Grower(0); run Grower(1); run Lookup() };
  // The others start once the race has been lost or won, which keeps the search small.
  atomic { assigned[0] -> run Grower(2); run Grower(3) }
}
