// Two stretches share their spare sheets. Threads add and remove blocks and retire empty sheets, while
// another looks a block up. Follows shadow::index::Stretch and readSheet.
//
// RUN: %verify | grep -x holds
// RUN: %verify -DWITHOUT_CAS | grep violated:
// RUN: %verify -DWITHOUT_SECOND_LOOK | grep violated:

#define NONE 0
#define ENTRY(sheet, index) entries[(sheet - 1) * 2 + index]

// Together, one atomic word for each stretch.
byte sheetOf[2], useOf[2], holds[2];
bool spare[3];
byte uses[3];
bool entries[6];

inline take(sheet) {
  d_step {
    sheet = (spare[0] -> 1 : (spare[1] -> 2 : 3));
    spare[sheet - 1] = false;
    uses[sheet - 1]++
  }
}

inline retire(stretch, sheet, use) {
  d_step { sheet = (holds[stretch] == 0 -> sheetOf[stretch] : NONE); use = useOf[stretch] };
  atomic {
    if
#ifdef WITHOUT_CAS
    :: sheet != NONE -> sheetOf[stretch] = NONE; holds[stretch] = 0
#else
    :: sheet != NONE && sheet == sheetOf[stretch] && use == useOf[stretch] && holds[stretch] == 0 ->
      sheetOf[stretch] = NONE
#endif
    :: else -> sheet = NONE
    fi
  };
  if
  :: sheet != NONE ->
    d_step { ENTRY(sheet, 0) = false; ENTRY(sheet, 1) = false };
    spare[sheet - 1] = true
  :: else
  fi
}

proctype Owner(byte stretch; byte index) {
  byte sheet, made, use;
  do
  :: atomic { sheetOf[stretch] != NONE -> holds[stretch]++; sheet = sheetOf[stretch] }; break
  :: sheetOf[stretch] == NONE && made == NONE -> take(made)
  :: atomic {
      sheetOf[stretch] == NONE && made != NONE ->
      sheetOf[stretch] = made; useOf[stretch] = uses[made - 1]; holds[stretch] = 1;
      sheet = made; made = NONE
    };
    break
  od;
  if
  :: made != NONE -> spare[made - 1] = true
  :: else
  fi;
  ENTRY(sheet, index) = true;
  // A live block is always found.
  assert(sheetOf[stretch] == sheet && ENTRY(sheet, index));
  ENTRY(sheet, index) = false;
  holds[stretch]--;
  retire(stretch, sheet, use)
}

// Entry 1 of stretch 0 never holds a block.
proctype Lookup() {
  byte sheet, use;
  bool found;
  d_step { sheet = sheetOf[0]; use = useOf[0] };
  found = (sheet != NONE -> ENTRY(sheet, 1) : false);
#ifndef WITHOUT_SECOND_LOOK
  found = found && sheet == sheetOf[0] && use == useOf[0];
#endif
  assert(!found)
}

init {
  atomic {
    spare[0] = true; spare[1] = true; spare[2] = true;
    run Owner(0, 0); run Owner(1, 1); run Owner(1, 0); run Lookup()
  }
}
