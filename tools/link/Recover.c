// Linked into a program by -fsanitize-recover=secheap. The runtime looks only for the symbol.
extern const char
    __secheap_recover; // NOLINT(*-reserved-identifier, cert-dcl*, *-identifier-naming)
const char __secheap_recover = 1;

// For `secheap check`, which finds no symbol in a stripped static program. The type reads "RCVR".
__asm__(".pushsection .note.secheap.recover, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 0, 0x52564352\n"
        ".asciz \"SecHeap\"\n"
        ".popsection");
