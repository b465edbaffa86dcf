// Linked into a program by -fsanitize-recover=secheap. The runtime looks only for the symbol.
extern const char
    __secheap_recover; // NOLINT(*-reserved-identifier, cert-dcl*, *-identifier-naming)
const char __secheap_recover = 1;
