// Leads tools/gdb/secheap_gdb.py to a variable. A note, unlike a symbol, survives stripping.
//
// The script knows the layout of each variable by its number. A change to one needs a new version,
// which is the "01" of the note's type, so that an old script says so instead of misreading it.
#pragma once

#define SECHEAP_SHOW_DEBUGGER(number, symbol)                                                      \
  asm(".pushsection .note.secheap.gdb, \"a\", %note\n"                                             \
      ".balign 4\n"                                                                                \
      ".long 8, 4, 0x47440100 + " #number "\n"                                                     \
      ".asciz \"SecHeap\"\n"                                                                       \
      ".long " symbol " - .\n"                                                                     \
      ".popsection")
