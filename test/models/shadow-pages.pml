// Two spans share their spare pages. Threads add and remove blocks and retire empty pages, while
// another looks a block up. Follows shadow::index::Span and readPage.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_CAS | grep violated:
// RUN: %verify -DWITHOUT_SECOND_LOOK | grep violated:

#define NONE 0
#define ENTRY(page, index) entries[(page - 1) * 2 + index]

// Together, one atomic word for each span.
byte pageOf[2], useOf[2], holds[2];
bool spare[3];
byte uses[3];
bool entries[6];

inline take(page) {
  d_step {
    page = (spare[0] -> 1 : (spare[1] -> 2 : 3));
    spare[page - 1] = false;
    uses[page - 1]++
  }
}

inline retire(span, page, use) {
  d_step { page = (holds[span] == 0 -> pageOf[span] : NONE); use = useOf[span] };
  atomic {
    if
#ifdef WITHOUT_CAS
    :: page != NONE -> pageOf[span] = NONE; holds[span] = 0
#else
    :: page != NONE && page == pageOf[span] && use == useOf[span] && holds[span] == 0 ->
      pageOf[span] = NONE
#endif
    :: else -> page = NONE
    fi
  };
  if
  :: page != NONE ->
    d_step { ENTRY(page, 0) = false; ENTRY(page, 1) = false };
    spare[page - 1] = true
  :: else
  fi
}

proctype Owner(byte span; byte index) {
  byte page, made, use;
  do
  :: atomic { pageOf[span] != NONE -> holds[span]++; page = pageOf[span] }; break
  :: pageOf[span] == NONE && made == NONE -> take(made)
  :: atomic {
      pageOf[span] == NONE && made != NONE ->
      pageOf[span] = made; useOf[span] = uses[made - 1]; holds[span] = 1;
      page = made; made = NONE
    };
    break
  od;
  if
  :: made != NONE -> spare[made - 1] = true
  :: else
  fi;
  ENTRY(page, index) = true;
  // A live block is always found.
  assert(pageOf[span] == page && ENTRY(page, index));
  ENTRY(page, index) = false;
  holds[span]--;
  retire(span, page, use)
}

// Entry 1 of span 0 never holds a block.
proctype Lookup() {
  byte page, use;
  bool found;
  d_step { page = pageOf[0]; use = useOf[0] };
  found = (page != NONE -> ENTRY(page, 1) : false);
#ifndef WITHOUT_SECOND_LOOK
  found = found && page == pageOf[0] && use == useOf[0];
#endif
  assert(!found)
}

init {
  atomic {
    spare[0] = true; spare[1] = true; spare[2] = true;
    run Owner(0, 0); run Owner(1, 1); run Owner(1, 0); run Lookup()
  }
}
