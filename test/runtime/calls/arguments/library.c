// Streams, locales, patterns, numbers and containers: each argument of the rows in library.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <argp.h>
#include <argz.h>
#include <envz.h>
#include <getopt.h>
#include <iconv.h>
#include <libintl.h>
#include <math.h>
#include <nl_types.h>
#include <regex.h>
#include <search.h>
#include <wchar.h>
#include <wctype.h>

int __posix_getopt(int, const void *, const char *);
#if !__HAVE_FLOAT128 // glibc hides it from clang on x86-64.
int strfromf128(char *, size_t, const char *, __float128);
#endif

#define HELD                                                                                       \
  (char *[]) { TEXT("a=b") }
#define LENGTH (size_t[]){sizeof "a=b"}

static regex_t pattern;
static struct random_data generator;
static struct hsearch_data table;

static int differ(const void *key, const void *element) { return 1; }

static void prepare(void) {
  static int state[8];
  REQUIRE(regcomp(&pattern, "(a)", REG_EXTENDED) == 0 && hcreate(3) && hcreate_r(3, &table));
  REQUIRE(initstate_r(1, (char *)state, sizeof state, &generator) == 0);
}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(setbuf, sink, ROOM(BUFSIZ))
CALL(fmemopen, ROOM(64), 64, TEXT("r"))
CALL(open_memstream, ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(open_wmemstream, ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(fgetpos, sink, ROOM(sizeof(void *)))
CALL(fgetpos64, sink, ROOM(sizeof(void *)))
CALL(fsetpos, sink, ROOM(sizeof(void *)))
CALL(fsetpos64, sink, ROOM(sizeof(void *)))

CALL(setlocale, LC_ALL, TEXT("C"))
CALL(newlocale, LC_ALL_MASK, TEXT("C"), NULL)
CALL(iconv_open, TEXT("UTF-8"), TEXT("UTF-8"))
CALL(catopen, TEXT(MISSING), 0)
CALL(gettext, TEXT("text"))
CALL(textdomain, TEXT("text"))
CALL(wctype, TEXT("text"))
CALL(wctrans, TEXT("text"))
CALL(rpmatch, TEXT("text"))
CALL(dgettext, TEXT("domain"), TEXT("text"))
CALL(__dgettext, TEXT("domain"), TEXT("text"))
CALL(bindtextdomain, TEXT("domain"), TEXT("text"))
CALL(bind_textdomain_codeset, TEXT("domain"), TEXT("text"))
CALL(dcgettext, TEXT("domain"), TEXT("text"), LC_MESSAGES)
CALL(__dcgettext, TEXT("domain"), TEXT("text"), LC_MESSAGES)
CALL(ngettext, TEXT("one"), "many", 1)
CALL(dngettext, TEXT("domain"), TEXT("one"), "many", 1)
CALL(dcngettext, TEXT("domain"), TEXT("one"), "many", 1, LC_MESSAGES)
CALL(wctype_l, TEXT("text"), c_locale())
CALL(wctrans_l, TEXT("text"), c_locale())
CALL(mbsinit, ROOM(sizeof(int)))

CALL(regcomp, ROOM(offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), TEXT("a"), 0)
CALL(regexec, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), TEXT("a"), 2,
     ROOM(2 * sizeof(regmatch_t)), 0)
CALL(regfree, ROOM(48))
CALL(re_compile_pattern, COPY("a", 1), 1, ROOM(offsetof(regex_t, re_nsub) + sizeof(size_t) + 1))
CALL(re_compile_fastmap, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1))
CALL(re_search, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), ROOM(3), 3, 0, 3,
     NULL)
CALL(re_match, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), ROOM(3), 3, 0, NULL)
CALL(re_search_2, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), ROOM(3), 3,
     ROOM(3), 3, 0, 6, NULL, 6)
CALL(re_match_2, COPY(&pattern, offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), ROOM(3), 3,
     ROOM(3), 3, 0, NULL, 6)
CALL(re_set_registers, ROOM(offsetof(regex_t, re_nsub) + sizeof(size_t) + 1), ROOM(24), 0, NULL,
     NULL)

CALL(getopt, 2, COPY((char *[]){"name", TEXT("-a")}, 16), TEXT("a"))
CALL(__posix_getopt, 2, COPY((char *[]){"name", TEXT("-a")}, 16), TEXT("a"))
CALL(getopt_long, 2, COPY((char *[]){"name", TEXT("--a")}, 16), TEXT("a"), ROOM(sizeof(void *)),
     ROOM(sizeof(int)))
CALL(getopt_long_only, 2, COPY((char *[]){"name", TEXT("--a")}, 16), TEXT("a"),
     ROOM(sizeof(void *)), ROOM(sizeof(int)))
CALL(getsubopt, COPY((char *[]){TEXT("a=b")}, sizeof(void *)), LIST, ROOM(sizeof(void *)))
CALL(argp_parse, ROOM(40), 1, COPY((char *[]){"name"}, 8), ARGP_SILENT, ROOM(sizeof(int)), NULL)

CALL(strfromd, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfroml, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf32, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf64, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf32x, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf64x, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(strfromf128, ROOM(sizeof "1.50"), 300, TEXT("%.2f"), 1.5)
CALL(gcvt, 1.5, 5, ROOM(sizeof "1.5"))
CALL(qgcvt, 1.5, 5, ROOM(sizeof "1.5"))
CALL(ecvt, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(fcvt, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(qecvt, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(qfcvt, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(ecvt_r, 1.5, 3, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof "1.50"), 300)
CALL(qecvt_r, 1.5, 3, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof "1.50"), 300)
CALL(fcvt_r, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof "1.50"), 300)
CALL(qfcvt_r, 1.5, 2, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof "1.50"), 300)
CALL(frexp, 1.5, ROOM(sizeof(int)))
CALL(frexpf, 1.5, ROOM(sizeof(int)))
CALL(frexpl, 1.5, ROOM(sizeof(int)))
CALL(modf, 1.5, ROOM(8))
CALL(modff, 1.5, ROOM(4))
CALL(modfl, 1.5, ROOM(16))
CALL(a64l, TEXT("abc"))

CALL(rand_r, ROOM(sizeof(int)))
CALL(erand48, ROOM(sizeof(unsigned short[3])))
CALL(nrand48, ROOM(sizeof(unsigned short[3])))
CALL(jrand48, ROOM(sizeof(unsigned short[3])))
CALL(seed48, ROOM(sizeof(unsigned short[3])))
CALL(lcong48, ROOM(14))
CALL(drand48_r, ROOM(sizeof(struct drand48_data)), ROOM(sizeof(void *)))
CALL(lrand48_r, ROOM(sizeof(struct drand48_data)), ROOM(sizeof(void *)))
CALL(mrand48_r, ROOM(sizeof(struct drand48_data)), ROOM(sizeof(void *)))
CALL(erand48_r, ROOM(sizeof(unsigned short[3])), ROOM(sizeof(struct drand48_data)),
     ROOM(sizeof(void *)))
CALL(nrand48_r, ROOM(sizeof(unsigned short[3])), ROOM(sizeof(struct drand48_data)),
     ROOM(sizeof(void *)))
CALL(jrand48_r, ROOM(sizeof(unsigned short[3])), ROOM(sizeof(struct drand48_data)),
     ROOM(sizeof(void *)))
CALL(srand48_r, 1, ROOM(sizeof(struct drand48_data)))
CALL(seed48_r, ROOM(sizeof(unsigned short[3])), ROOM(sizeof(struct drand48_data)))
CALL(lcong48_r, ROOM(14), ROOM(sizeof(struct drand48_data)))
CALL(initstate, 1, ROOM(64), 100)
CALL(initstate_r, 1, ROOM(256), 300, ROOM(sizeof(struct random_data)))
CALL(setstate, ROOM(8))
CALL(setstate_r, ROOM(8), COPY(&generator, sizeof(struct random_data)))
CALL(random_r, COPY(&generator, sizeof(struct random_data)), ROOM(sizeof(int)))
CALL(srandom_r, 1, COPY(&generator, sizeof(struct random_data)))
#if __GLIBC_PREREQ(2, 36)
CALL(arc4random_buf, ROOM(9), 9)
#endif

CALL(hsearch, (ENTRY){TEXT("key")}, FIND)
CALL(hsearch_r, (ENTRY){TEXT("key")}, FIND, ROOM(sizeof(void *)), COPY(&table, sizeof table))
CALL(hcreate_r, 3, ROOM(sizeof(struct hsearch_data)))
CALL(hdestroy_r, ROOM(sizeof(void *)))
CALL(tsearch, "a", ROOM(sizeof(void *)), differ)
CALL(tdelete, "a", ROOM(sizeof(void *)), differ)
CALL(tfind, "a", ROOM(sizeof(void *)), differ)
CALL(lfind, "a", ROOM(3), COPY(&(size_t){3}, sizeof(void *)), 1, differ)
CALL(lsearch, "a", ROOM(4), COPY(&(size_t){3}, sizeof(void *)), 1, differ)
CALL(insque, ROOM(END_OF(struct qelem, q_back)), ROOM(sizeof(void *)))
CALL(remque, ROOM(END_OF(struct qelem, q_back)))

CALL(argz_create, LIST, ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(argz_create_sep, TEXT("a:b"), ':', ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(argz_count, COPY("a", 2), 2)
CALL(__argz_count, COPY("a", 2), 2)
CALL(argz_extract, COPY("a", 2), 2, AMPLE)
CALL(argz_stringify, COPY("a", 2), 2, ' ')
CALL(__argz_stringify, COPY("a", 2), 2, ' ')
CALL(argz_next, NULL, SIZE_MAX, TEXT("a"))
CALL(__argz_next, NULL, SIZE_MAX, TEXT("a"))
CALL(argz_append, ROOM(sizeof(void *)), ROOM(sizeof(void *)), ROOM(2), 2)
CALL(argz_add, ROOM(sizeof(void *)), ROOM(sizeof(void *)), TEXT("a"))
CALL(argz_add_sep, ROOM(sizeof(void *)), ROOM(sizeof(void *)), TEXT("a"), ':')
CALL(argz_delete, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), NULL)
CALL(argz_insert, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), NULL, TEXT("a"))
CALL(argz_replace, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), TEXT("x"), TEXT("y"),
     NULL)
CALL(envz_entry, COPY("a=b", 4), 4, TEXT("c"))
CALL(envz_get, COPY("a=b", 4), 4, TEXT("c"))
CALL(envz_add, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), TEXT("c"), TEXT("d"))
CALL(envz_merge, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), COPY("c=d", 4), 4, 0)
CALL(envz_remove, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)), TEXT("c"))
CALL(envz_strip, COPY(HELD, sizeof(void *)), COPY(LENGTH, sizeof(void *)))
// NOLINTEND(bugprone-*)
