// Turns a row's list of types into named parameters, and into the arguments that pass them on.
#pragma once

#define SECHEAP_PICK(a, b, c, d, e, f, g, h, i, j, chosen, ...) chosen
#define SECHEAP_EACH(F, ...)                                                                       \
  SECHEAP_PICK(__VA_ARGS__, SECHEAP_10, SECHEAP_9, SECHEAP_8, SECHEAP_7, SECHEAP_6, SECHEAP_5,     \
               SECHEAP_4, SECHEAP_3, SECHEAP_2, SECHEAP_1, )(F, __VA_ARGS__)
#define SECHEAP_1(F, T) F(T, last)
#define SECHEAP_2(F, T, ...) F(T, a2), SECHEAP_1(F, __VA_ARGS__)
#define SECHEAP_3(F, T, ...) F(T, a3), SECHEAP_2(F, __VA_ARGS__)
#define SECHEAP_4(F, T, ...) F(T, a4), SECHEAP_3(F, __VA_ARGS__)
#define SECHEAP_5(F, T, ...) F(T, a5), SECHEAP_4(F, __VA_ARGS__)
#define SECHEAP_6(F, T, ...) F(T, a6), SECHEAP_5(F, __VA_ARGS__)
#define SECHEAP_7(F, T, ...) F(T, a7), SECHEAP_6(F, __VA_ARGS__)
#define SECHEAP_8(F, T, ...) F(T, a8), SECHEAP_7(F, __VA_ARGS__)
#define SECHEAP_9(F, T, ...) F(T, a9), SECHEAP_8(F, __VA_ARGS__)
#define SECHEAP_10(F, T, ...) F(T, a10), SECHEAP_9(F, __VA_ARGS__)

#define SECHEAP_PARAMETER(T, name) T name
#define SECHEAP_ARGUMENT(T, name) name

// Both take the list with its parentheses. The last parameter is always named `last`.
#define SECHEAP_PARAMETERS(...) SECHEAP_EACH(SECHEAP_PARAMETER, __VA_ARGS__)
#define SECHEAP_ARGUMENTS(...) SECHEAP_EACH(SECHEAP_ARGUMENT, __VA_ARGS__)

// Exports `own`, an extern "C" function of this file, as `name` too. The runtime can then tell its
// own definition from the one that `name` is bound to. It is weak, since a program that links the
// archive may bring its own.
#define SECHEAP_EXPORT_AS(name, own)                                                               \
  extern "C" SECHEAP_EXPORT                                                                        \
      __attribute__((weak, alias(#own))) decltype(own) secheap_exported_##name asm(#name);
