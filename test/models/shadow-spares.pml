// Threads take sheets from the stack of spares and give them back. No sheet has two holders.
// Follows shadow::index::Sheet::take and giveBack.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_COUNT | grep violated:

#define NONE 0
#ifdef WITHOUT_COUNT
#define UNCHANGED (top == seenTop)
#else
#define UNCHANGED (top == seenTop && changes == seenChanges)
#endif

byte top = 1, changes;
byte next[4];
bool held[4];

inline take(sheet) {
  do
  :: d_step { seenTop = top; seenChanges = changes };
    link = next[seenTop];
    atomic {
      if
      :: seenTop == NONE -> sheet = NONE; break
      :: seenTop != NONE && UNCHANGED ->
        top = link; changes++; sheet = seenTop;
        assert(!held[sheet]); held[sheet] = true; break
      :: else
      fi
    }
  od
}

inline giveBack(sheet) {
  held[sheet] = false;
  do
  :: sheet == NONE -> break
  :: else ->
    d_step { seenTop = top; seenChanges = changes };
    next[sheet] = seenTop;
    atomic {
      if
      :: UNCHANGED -> top = sheet; changes++; break
      :: else
      fi
    }
  od
}

proctype Thread() {
  byte seenTop, seenChanges, link, first, second;
  take(first);
  take(second);
  giveBack(first)
}

init {
  atomic { next[1] = 2; next[2] = 3; run Thread(); run Thread() }
}
