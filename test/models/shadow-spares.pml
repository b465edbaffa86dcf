// Threads take pages from the stack of spares and give them back. No page has two holders.
// Follows shadow::index::EntryPage::take and giveBack.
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

inline take(page) {
  do
  :: d_step { seenTop = top; seenChanges = changes };
    link = next[seenTop];
    atomic {
      if
      :: seenTop == NONE -> page = NONE; break
      :: seenTop != NONE && UNCHANGED ->
        top = link; changes++; page = seenTop;
        assert(!held[page]); held[page] = true; break
      :: else
      fi
    }
  od
}

inline giveBack(page) {
  held[page] = false;
  do
  :: page == NONE -> break
  :: else ->
    d_step { seenTop = top; seenChanges = changes };
    next[page] = seenTop;
    atomic {
      if
      :: UNCHANGED -> top = page; changes++; break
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
