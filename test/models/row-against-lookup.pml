// A chunk passes between a slab, the table of freed chunks and the program, while a thread looks up
// an address in it. A row is two words, so the lookup may mix two owners. Follows map::assign and
// map::Probe.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_ASSIGN_FIRST | grep 'violated:.*isValid'
//
// A known limit: the lookup of a stale pointer can take its table from one owner and its scale from
// another. That is why map::lookupReach bytes can be read after every table.
// RUN: %verify -DNEVER_MIXED | grep 'violated:.*seenTable'

// Each word is named after the owner that it is right for.
#define FOREIGN 0
#define FREED 1
#define SLAB 2
#define OTHER_SLAB 3

byte scale, table;
byte user = FOREIGN; // Whose memory the program may use: a slab's live block, or its own mapping.
bool isUsable;

// Of the lookup: the program had the right to the address from its start to its end.
bool isValid;

inline assign(owner) {
  scale = owner;
  table = owner
}

inline beginUse(owner) { d_step { user = owner; isUsable = true } }
inline endUse() { d_step { isUsable = false; isValid = false } }

proctype Heap() {
  assign(SLAB);
  beginUse(SLAB);
  endUse();
  assign(FREED);
  assign(OTHER_SLAB);
  beginUse(OTHER_SLAB);
  endUse();
  // Once the chunk is unmapped, the kernel may give it to the program.
#ifdef WITHOUT_ASSIGN_FIRST
  beginUse(FOREIGN);
  assign(FOREIGN)
#else
  assign(FOREIGN);
  beginUse(FOREIGN)
#endif
}

proctype Lookup() {
  byte seenTable, seenScale, expected;
  d_step { isValid = isUsable; expected = user };
  seenTable = table;
  seenScale = scale;
  assert(!isValid || (seenTable == expected && seenScale == expected));
#ifdef NEVER_MIXED
  assert(seenScale == seenTable)
#endif
}

init {
  atomic { run Heap(); run Lookup() }
}
