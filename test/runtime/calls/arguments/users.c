// Users, groups and logins: each argument of the rows in users.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <aliases.h>
#include <grp.h>
#include <gshadow.h>
#include <nss.h>
#include <pwd.h>
#include <shadow.h>
#include <utmp.h>
#include <utmpx.h>

static size_t length_of_root(void) {
  REQUIRE(getpw(0, AMPLE) == 0); // NOLINT(bugprone-unsafe-functions): it is under test.
  return strlen(AMPLE);
}

// The machine's records of logins stay untouched, and no name service is asked.
static void prepare(void) {
  REQUIRE(utmpname(MISSING) == 0);
  const char *databases[] = {"passwd", "group", "shadow", "gshadow", "aliases", "initgroups"};
  for (size_t i = 0; i < COUNT_OF(databases); i++)
    REQUIRE(__nss_configure_lookup(databases[i], "files") == 0);
}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(getpwnam, TEXT("no one"))
CALL(getgrnam, TEXT("no one"))
CALL(getspnam, TEXT("no one"))
CALL(getsgnam, TEXT("no one"))
CALL(getaliasbyname, TEXT("no one"))
CALL(sgetspent, TEXT("no one"))
CALL(sgetsgent, TEXT("no one"))
CALL(getpwnam_r, TEXT("root"), ROOM(sizeof(struct passwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getpwuid_r, 0, ROOM(sizeof(struct passwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getpwent_r, ROOM(sizeof(struct passwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(fgetpwent_r, stream_of(""), ROOM(sizeof(struct passwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getgrnam_r, TEXT("root"), ROOM(sizeof(struct group)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getgrgid_r, 0, ROOM(sizeof(struct group)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getgrent_r, ROOM(sizeof(struct group)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(fgetgrent_r, stream_of(""), ROOM(sizeof(struct group)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getspnam_r, TEXT("no one"), ROOM(sizeof(struct spwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getspent_r, ROOM(sizeof(struct spwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(fgetspent_r, stream_of(""), ROOM(sizeof(struct spwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getsgnam_r, TEXT("no one"), ROOM(sizeof(struct sgrp)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getsgent_r, ROOM(sizeof(struct sgrp)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(fgetsgent_r, stream_of(""), ROOM(sizeof(struct sgrp)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getaliasbyname_r, TEXT("no one"), ROOM(END_OF(struct aliasent, alias_local)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getaliasent_r, ROOM(END_OF(struct aliasent, alias_local)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(sgetspent_r, TEXT("a:b:1:2:3"), ROOM(sizeof(struct spwd)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(sgetsgent_r, TEXT("a:b::"), ROOM(sizeof(struct sgrp)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getpw, 0, ROOM(length_of_root() + 1))
CALL(getgrouplist, TEXT("no one"), 5, ROOM(sizeof(gid_t)), COPY(&(int){64}, sizeof(int)))
CALL(initgroups, TEXT("no one"), getgid())
CALL(setgroups, 2, ROOM(2 * sizeof(gid_t)))
CALL(putpwent,
     COPY(&(struct passwd){TEXT("a"), TEXT("b"), 1, 1, TEXT("c"), TEXT("d"), TEXT("e")},
          sizeof(struct passwd)),
     sink)
CALL(putgrent, COPY(&(struct group){TEXT("a"), TEXT("b"), 1, LIST}, sizeof(struct group)), sink)
CALL(putspent, COPY(&(struct spwd){TEXT("a"), TEXT("b")}, sizeof(struct spwd)), sink)
CALL(putsgent, COPY(&(struct sgrp){TEXT("a"), TEXT("b"), LIST, LIST}, sizeof(struct sgrp)), sink)
CALL(__nss_configure_lookup, TEXT("passwd"), TEXT("files"))

CALL(utmpname, TEXT(MISSING))
CALL(utmpxname, TEXT(MISSING))
CALL(getutid, ROOM(END_OF(struct utmp, ut_line)))
CALL(getutline, ROOM(END_OF(struct utmp, ut_line)))
CALL(getutxid, ROOM(END_OF(struct utmp, ut_line)))
CALL(getutxline, ROOM(END_OF(struct utmp, ut_line)))
CALL(getutent_r, ROOM(sizeof(struct utmp)), ROOM(sizeof(void *)))
CALL(getutid_r, ROOM(END_OF(struct utmp, ut_line)), ROOM(sizeof(struct utmp)), ROOM(sizeof(void *)))
CALL(getutline_r, ROOM(END_OF(struct utmp, ut_line)), ROOM(sizeof(struct utmp)),
     ROOM(sizeof(void *)))
CALL(pututline, ROOM(sizeof(struct utmp)))
CALL(pututxline, ROOM(sizeof(struct utmp)))
CALL(updwtmp, TEXT(MISSING), ROOM(sizeof(struct utmp)))
CALL(updwtmpx, TEXT(MISSING), ROOM(sizeof(struct utmp)))
CALL(getutmp, ROOM(END_OF(struct utmp, ut_host)), ROOM(END_OF(struct utmp, ut_host)))
CALL(getutmpx, ROOM(END_OF(struct utmp, ut_host)), ROOM(END_OF(struct utmp, ut_host)))
// NOLINTEND(bugprone-*)
