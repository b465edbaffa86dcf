// Streams, files and sockets: each call may use its whole block, and behaves as glibc's does.
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t check
// RUN: %t compare > %t.plain && %preload %t compare > %t.checked && diff %t.plain %t.checked

#include "Inputs/boundary.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <wchar.h>

char *gets(char *);
char *__gets_chk(char *, size_t);
char *__fgets_chk(char *, size_t, int, FILE *);
wchar_t *__fgetws_chk(wchar_t *, size_t, int, FILE *);
size_t __fread_chk(void *, size_t, size_t, size_t, FILE *);
ssize_t __read_chk(int, void *, size_t, size_t);
ssize_t __pread_chk(int, void *, size_t, off_t, size_t);
ssize_t __recv_chk(int, void *, size_t, size_t, int);
ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, void *, void *);

static const char text[] = "twelve\0bytes\nand a second line";

static int file(void) {
  int fd = memfd_create("text", 0);
  REQUIRE(pwrite(fd, text, sizeof text, 0) == sizeof text);
  return fd;
}

static FILE *stream(void) { return fdopen(file(), "r+"); }

static void *as_stdin(void *p) {
  dup2(file(), STDIN_FILENO);
  // NOLINTNEXTLINE(bugprone-unsafe-functions): a failure shows in the next read.
  rewind(stdin);
  return p;
}

static int peer(void) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  REQUIRE(write(ends[0], text, sizeof text) == sizeof text);
  return ends[1];
}

#define VECTORS ((struct iovec[]){{(char[2]){0}, 2}, {p, n}})
#define MESSAGE {.msg_iov = VECTORS, .msg_iovlen = 2}

CASE(WRITES, fread, 12, p, 4, 3, stream())
CASE(WRITES, fread_unlocked, 12, p, 4, 3, stream())
CASE(WRITES, __fread_chk, 12, p, UNKNOWN, 4, 3, stream())
CASE(WRITES, fread, sizeof text, p, 1, GENEROUS, stream())
CASE(WRITES, __fread_chk, sizeof text, p, UNKNOWN, 2, GENEROUS, stream())
CASE(READS, fwrite, 12, p, 4, 3, stream())
CASE(WRITES, fgets, 9, p, n, stream())
CASE(WRITES, fgets, 14, p, GENEROUS, stream())
CASE(WRITES, fgets_unlocked, 14, p, INT32_MAX, stream())
CASE(WRITES, __fgets_chk, 14, p, UNKNOWN, GENEROUS, stream())
CASE(WRITES, fgets, 4, p, GENEROUS, fmemopen("end", 3, "r"))
CASE(WRITES, fgetws, 14 * sizeof(wchar_t), p, GENEROUS, stream())
CASE(WRITES, __fgetws_chk, 14 * sizeof(wchar_t), p, UNKNOWN, GENEROUS, stream())
// NOLINTNEXTLINE(bugprone-unsafe-functions): it is under test.
CASE(WRITES, gets, 13, as_stdin(p))
CASE(WRITES, __gets_chk, 13, as_stdin(p), UNKNOWN)
CASE(WRITES, getdelim, 14, (char **)&p, &(size_t){GENEROUS}, '\n', stream())
CASE(WRITES, setvbuf, 200, stream(), p, _IOFBF, n)
CASE(READS_STRING, fputs, 13, p, stream())
CASE(READS_STRING, puts, 13, p)
CASE(WRITES, read, 13, file(), p, n)
CASE(WRITES, __read_chk, 13, file(), p, n, UNKNOWN)
CASE(WRITES, pread64, 13, file(), p, n, 1)
CASE(WRITES, __pread_chk, 13, file(), p, n, 1, UNKNOWN)
CASE(WRITES, read, sizeof text, file(), p, GENEROUS)
CASE(WRITES, __pread_chk, sizeof text - 1, file(), p, GENEROUS, 1, UNKNOWN)
CASE(WRITES, preadv, sizeof text, file(), &(struct iovec){p, GENEROUS}, 1, 0)
CASE(READS, write, 13, file(), p, n)
CASE(READS, pwrite, 13, file(), p, n, 1)
CASE(WRITES, readv, 13, file(), VECTORS, 2)
CASE(WRITES, preadv2, 13, file(), VECTORS, 2, 1, 0)
CASE(READS, writev, 13, file(), VECTORS, 2)
CASE(READS, writev, 2 * sizeof(struct iovec), file(), p, 2)
CASE(READS, pwritev, 13, file(), VECTORS, 2, 1)
CASE(WRITES, getrandom, 13, p, n, 0)
CASE(WRITES, getentropy, 13, p, n)
CASE(WRITES, recv, 13, peer(), p, n, 0)
CASE(WRITES, __recv_chk, 13, peer(), p, n, UNKNOWN, 0)
CASE(WRITES, recvfrom, 13, peer(), p, n, 0, NULL, NULL)
CASE(WRITES, __recvfrom_chk, 13, peer(), p, n, UNKNOWN, 0, NULL, NULL)
CASE(WRITES, recv, sizeof text, peer(), p, GENEROUS, MSG_PEEK)
CASE(WRITES, recvfrom, sizeof text, peer(), p, GENEROUS, 0, NULL, NULL)
CASE(READS, send, 13, peer(), p, n, 0)
CASE(READS, sendto, 13, peer(), p, n, 0, NULL, 0)
CASE(WRITES, recvmsg, 13, peer(), &(struct msghdr)MESSAGE, 0)
CASE(READS, sendmsg, 13, peer(), &(struct msghdr)MESSAGE, 0)
CASE(WRITES, recvmmsg, 13, peer(), &(struct mmsghdr){MESSAGE}, 1, 0, NULL)
CASE(READS, sendmmsg, 13, peer(), &(struct mmsghdr){MESSAGE}, 1, 0)
CASE(WRITES, getsockname, sizeof(sa_family_t), peer(), p, &(socklen_t){GENEROUS})
CASE(WRITES, getsockopt, sizeof(int), peer(), SOL_SOCKET, SO_TYPE, p, &(socklen_t){GENEROUS})

static void wild_pointers_give_efault(void) {
  void *wild = mmap(NULL, page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(writev(file(), wild, 1) == -1 && errno == EFAULT);
  REQUIRE(sendmsg(peer(), wild, 0) == -1 && errno == EFAULT);
  REQUIRE(sendmsg(peer(), &(struct msghdr){.msg_iov = wild, .msg_iovlen = 1}, 0) == -1);
  REQUIRE(getsockname(peer(), (void *)allocate(16), wild) == -1 && errno == EFAULT);
}

int main(int argc, char **argv) {
  run_cases(argv[1], "getrandom getentropy");
  wild_pointers_give_efault();
}
