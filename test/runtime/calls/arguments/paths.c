// Paths and files: each argument of the rows in paths.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fstab.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <mntent.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/ipc.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/quota.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/swap.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <utime.h>
#include <wordexp.h>

int __open_2(const char *, int);
int __open64_2(const char *, int);
int __openat_2(int, const char *, int);
int __openat64_2(int, const char *, int);
int __xstat();
int __xstat64();
int __lxstat();
int __lxstat64();
int __fxstat();
int __fxstat64();
int __fxstatat();
int __fxstatat64();
int __xmknod();
int __xmknodat();
int pivot_root(const char *, const char *);

char *dirname(char *);
char *__xpg_basename(char *);

static const struct dirent *const entry = &(const struct dirent){.d_name = "name"};

// The test runs in an empty folder, whose two entries take 24 bytes each.
static void prepare(void) {}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(open, TEXT(MISSING), O_RDONLY, 0)
CALL(open64, TEXT(MISSING), O_RDONLY, 0)
CALL(openat, AT_FDCWD, TEXT(MISSING), O_RDONLY, 0)
CALL(openat64, AT_FDCWD, TEXT(MISSING), O_RDONLY, 0)
CALL(__open_2, TEXT(MISSING), O_RDONLY)
CALL(__open64_2, TEXT(MISSING), O_RDONLY)
CALL(__openat_2, AT_FDCWD, TEXT(MISSING), O_RDONLY)
CALL(__openat64_2, AT_FDCWD, TEXT(MISSING), O_RDONLY)
#if __GLIBC_PREREQ(2, 43)
CALL(openat2, AT_FDCWD, TEXT(MISSING), ROOM(24), 24)
#endif
CALL(fopen, TEXT(MISSING), TEXT("r"))
CALL(fopen64, TEXT(MISSING), TEXT("r"))
CALL(freopen, TEXT(MISSING), TEXT("r"), stdin)
CALL(freopen64, TEXT(MISSING), TEXT("r"), stdin)
CALL(fdopen, -1, TEXT("r"))
CALL(name_to_handle_at, AT_FDCWD, TEXT(MISSING), ROOM(sizeof(struct file_handle)),
     ROOM(sizeof(int)), 0)
CALL(open_by_handle_at, -1, ROOM(sizeof(struct file_handle)), 0)
CALL(memfd_create, TEXT("name"), 0)

CALL(statx, AT_FDCWD, TEXT(MISSING), 0, 0, ROOM(sizeof(struct statx)))
CALL(statfs, TEXT(MISSING), ROOM(sizeof(struct statfs)))
CALL(statfs64, TEXT(MISSING), ROOM(sizeof(struct statfs)))
CALL(fstatfs, -1, ROOM(sizeof(struct statfs)))
CALL(fstatfs64, -1, ROOM(sizeof(struct statfs)))
CALL(statvfs, TEXT(MISSING), ROOM(sizeof(struct statvfs)))
CALL(statvfs64, TEXT(MISSING), ROOM(sizeof(struct statvfs)))
CALL(fstatvfs, -1, ROOM(sizeof(struct statvfs)))
CALL(fstatvfs64, -1, ROOM(sizeof(struct statvfs)))
CALL(canonicalize_file_name, TEXT(MISSING))
CALL(euidaccess, TEXT(MISSING), F_OK)
CALL(eaccess, TEXT(MISSING), F_OK)
CALL(pathconf, TEXT(MISSING), _PC_NAME_MAX)
CALL(ftok, TEXT(MISSING), 1)

CALL(__xstat, 0, TEXT(MISSING), ROOM(sizeof(struct stat)))
CALL(__xstat64, 0, TEXT(MISSING), ROOM(sizeof(struct stat)))
CALL(__lxstat, 0, TEXT(MISSING), ROOM(sizeof(struct stat)))
CALL(__lxstat64, 0, TEXT(MISSING), ROOM(sizeof(struct stat)))
CALL(__fxstat, 0, -1, ROOM(sizeof(struct stat)))
CALL(__fxstat64, 0, -1, ROOM(sizeof(struct stat)))
CALL(__fxstatat, 0, AT_FDCWD, TEXT(MISSING), ROOM(sizeof(struct stat)), 0)
CALL(__fxstatat64, 0, AT_FDCWD, TEXT(MISSING), ROOM(sizeof(struct stat)), 0)
CALL(__xmknod, 0, TEXT(MISSING), S_IFIFO, ROOM(sizeof(void *)))
CALL(__xmknodat, 0, AT_FDCWD, TEXT(MISSING), S_IFIFO, ROOM(sizeof(void *)))

CALL(renameat2, AT_FDCWD, TEXT(MISSING), AT_FDCWD, TEXT(MISSING), 0)
CALL(linkat, AT_FDCWD, TEXT(MISSING), AT_FDCWD, TEXT(MISSING), 0)
CALL(symlinkat, TEXT(MISSING), AT_FDCWD, TEXT(MISSING))
CALL(mkfifoat, AT_FDCWD, TEXT(MISSING), 0600)
#if __GLIBC_PREREQ(2, 33)
CALL(mknod, TEXT(MISSING), S_IFIFO, 0)
CALL(mknodat, AT_FDCWD, TEXT(MISSING), S_IFIFO, 0)
#endif
CALL(lchmod, TEXT(MISSING), 0600)
CALL(fchmodat, AT_FDCWD, TEXT(MISSING), 0600, 0)
CALL(fchownat, AT_FDCWD, TEXT(MISSING), -1, -1, 0)
CALL(utime, TEXT(MISSING), ROOM(sizeof(struct utimbuf)))
CALL(utimes, TEXT(MISSING), ROOM(2 * sizeof(struct timespec)))
CALL(lutimes, TEXT(MISSING), ROOM(2 * sizeof(struct timespec)))
CALL(futimes, -1, ROOM(2 * sizeof(struct timespec)))
CALL(futimens, -1, ROOM(2 * sizeof(struct timespec)))
CALL(futimesat, AT_FDCWD, TEXT(MISSING), ROOM(2 * sizeof(struct timespec)))
CALL(utimensat, AT_FDCWD, TEXT(MISSING), ROOM(2 * sizeof(struct timespec)), 0)
CALL(removexattr, TEXT(MISSING), TEXT("user.name"))
CALL(lremovexattr, TEXT(MISSING), TEXT("user.name"))
CALL(fremovexattr, -1, TEXT("user.name"))

CALL(mktemp, TEXT(MISSING))
CALL(tmpnam, ROOM(sizeof "/tmp/fileXXXXXX"))
CALL(tmpnam_r, ROOM(sizeof "/tmp/fileXXXXXX"))
CALL(tempnam, TEXT(MISSING), TEXT("ab"))

CALL(readdir_r, opendir("."), ROOM(24), ROOM(sizeof(void *)))
CALL(readdir64_r, opendir("."), ROOM(24), ROOM(sizeof(void *)))
CALL(getdirentries, open(".", O_RDONLY), ROOM(48), 1024, ROOM(sizeof(void *)))
CALL(getdirentries64, open(".", O_RDONLY), ROOM(48), 1024, ROOM(sizeof(void *)))
CALL(scandir, TEXT(MISSING), ROOM(sizeof(void *)), NULL, NULL)
CALL(scandir64, TEXT(MISSING), ROOM(sizeof(void *)), NULL, NULL)
CALL(scandirat, AT_FDCWD, TEXT(MISSING), ROOM(sizeof(void *)), NULL, NULL)
CALL(scandirat64, AT_FDCWD, TEXT(MISSING), ROOM(sizeof(void *)), NULL, NULL)
CALL(alphasort, COPY(&entry, sizeof(void *)), COPY(&entry, sizeof(void *)))
CALL(alphasort64, COPY(&entry, sizeof(void *)), COPY(&entry, sizeof(void *)))
CALL(versionsort, COPY(&entry, sizeof(void *)), COPY(&entry, sizeof(void *)))
CALL(versionsort64, COPY(&entry, sizeof(void *)), COPY(&entry, sizeof(void *)))
CALL(ftw, TEXT(MISSING), NULL, 1)
CALL(ftw64, TEXT(MISSING), NULL, 1)
CALL(nftw, TEXT(MISSING), NULL, 1, 0)
CALL(nftw64, TEXT(MISSING), NULL, 1, 0)
CALL(fts_open, LIST, FTS_PHYSICAL, NULL)
CALL(fts64_open, LIST, FTS_PHYSICAL, NULL)
CALL(inotify_add_watch, -1, TEXT(MISSING), IN_OPEN)
CALL(fanotify_mark, -1, 0, 0, AT_FDCWD, TEXT(MISSING))

CALL(basename, TEXT(MISSING))
CALL(__xpg_basename, TEXT(MISSING))
CALL(dirname, TEXT(MISSING))
CALL(fnmatch, TEXT("*.c"), TEXT("main.c"), 0)
CALL(glob, TEXT(MISSING), 0, NULL, ROOM(END_OF(glob_t, gl_flags)))
CALL(glob64, TEXT(MISSING), 0, NULL, ROOM(END_OF(glob_t, gl_flags)))
CALL(globfree, ROOM(16))
CALL(globfree64, ROOM(16))
CALL(glob_pattern_p, TEXT("name"), 0)
CALL(wordexp, TEXT("word"), ROOM(sizeof(wordexp_t)), WRDE_NOCMD)
CALL(wordfree, ROOM(16))

CALL(setmntent, TEXT(MISSING), TEXT("r"))
CALL(getmntent_r, stream_of("a b c d\n"), ROOM(sizeof(struct mntent)), ROOM(sizeof "a b c d\n"),
     300)
CALL(addmntent, sink,
     COPY(&(struct mntent){TEXT("a"), TEXT("b"), TEXT("c"), TEXT("d")}, sizeof(struct mntent)))
CALL(hasmntopt, COPY(&(struct mntent){.mnt_opts = TEXT("rw")}, END_OF(struct mntent, mnt_opts)),
     TEXT("ro"))
CALL(getfsspec, TEXT(MISSING))
CALL(getfsfile, TEXT(MISSING))
CALL(mount, TEXT(MISSING), TEXT(MISSING), TEXT("no such type"), 0, NULL)
CALL(umount, TEXT(MISSING))
CALL(chroot, TEXT(MISSING))
CALL(acct, TEXT(MISSING))
CALL(swapoff, TEXT(MISSING))
CALL(umount2, TEXT(MISSING), 0)
CALL(swapon, TEXT(MISSING), 0)
CALL(pivot_root, TEXT(MISSING), TEXT(MISSING))
CALL(quotactl, 0, TEXT(MISSING), 0, NULL)
#if __GLIBC_PREREQ(2, 36)
CALL(fsopen, TEXT("no such type"), 0)
CALL(fsconfig, -1, FSCONFIG_SET_FLAG, TEXT("key"), NULL, 0)
CALL(fspick, AT_FDCWD, TEXT(MISSING), 0)
CALL(open_tree, AT_FDCWD, TEXT(MISSING), 0)
CALL(move_mount, AT_FDCWD, TEXT(MISSING), AT_FDCWD, TEXT(MISSING), 0)
CALL(mount_setattr, AT_FDCWD, TEXT(MISSING), 0, ROOM(32), 32)
#endif
// NOLINTEND(bugprone-*)
