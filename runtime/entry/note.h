// A note, unlike a symbol, is there however the module was linked or stripped.
#pragma once

#define SECHEAP_QUOTE(text) #text

// Leaves a note, named "SecHeap", that holds the distance from its contents to the symbol.
#define SECHEAP_NOTE(type, symbol)                                                                 \
  asm(".pushsection .note.secheap, \"a\", %note\n"                                                 \
      ".balign 4\n"                                                                                \
      ".long 8, 4, " SECHEAP_QUOTE(type) "\n"                                                      \
                                         ".asciz \"SecHeap\"\n"                                    \
                                         ".long " #symbol " - .\n"                                 \
                                         ".popsection")
