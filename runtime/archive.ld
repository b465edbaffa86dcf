/* Gathers the archive's code, so that stacks can tell it from the program's. */
SECTIONS {
  .text 0 : {
    secheap_code_start = .;
    *(.text .text.*)
    secheap_code_end = .;
  }
}
