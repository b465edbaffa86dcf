// A count beyond the block passes if the data fits, and the call behaves as it would have.
// The emulator refuses such a count itself.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %t && %preload %t %t.file
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t %t.file 2>&1 | count 0

#include "testing.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>

static int ends[2];

static int holding(int type, const char *first, const char *second) {
  REQUIRE(socketpair(AF_UNIX, type | SOCK_NONBLOCK, 0, ends) == 0);
  REQUIRE(write(ends[0], first, strlen(first)) >= 0 && write(ends[0], second, strlen(second)) >= 0);
  return ends[1];
}

static char *dashes(size_t size) { return memset(allocate(size), '-', size); }

static void datagrams(void) {
  char *block = dashes(8);
  int from = holding(SOCK_DGRAM, "abc", "12345678");
  REQUIRE(recv(from, block, 1000, MSG_PEEK) == 3 && memcmp(block, "abc-----", 8) == 0);
  REQUIRE(recv(from, block + 1, SIZE_MAX, MSG_TRUNC) == 3 && memcmp(block, "aabc----", 8) == 0);
  errno = EDOM;
  REQUIRE(read(from, block, INT32_MAX) == 8 && errno == EDOM && memcmp(block, "12345678", 8) == 0);
  REQUIRE(read(from, block, 1000) == -1 && errno == EAGAIN && memcmp(block, "12345678", 8) == 0);
  REQUIRE(read(holding(SOCK_STREAM, "a", "b"), block, SIZE_MAX) <= 2);
  free(block);
}

static void vectors(void) {
  char head[2], *middle = dashes(4), *tail = dashes(1);
  struct iovec parts[] = {{head, 2}, {middle, 100}, {tail, 100}};
  REQUIRE(readv(holding(SOCK_STREAM, "abc", "de"), parts, 3) == 5);
  REQUIRE(memcmp(head, "ab", 2) == 0 && memcmp(middle, "cde-", 4) == 0 && *tail == '-');
  REQUIRE(parts[1].iov_base == middle && parts[1].iov_len == 100);
}

static void messages(void) {
  // The array has fewer headers than the call is told, too.
  struct mmsghdr *headers = calloc(3, sizeof *headers);
  struct iovec parts[] = {{dashes(3), 99}, {dashes(5), 99}, {dashes(1), 99}};
  for (int i = 0; i < 3; i++)
    headers[i].msg_hdr = (struct msghdr){dashes(2), 99, &parts[i], 1, dashes(1), 99, -1};
  REQUIRE(recvmmsg(holding(SOCK_DGRAM, "abc", "defg"), headers, 50, 0, NULL) == 2);
  REQUIRE(headers[0].msg_len == 3 && memcmp(parts[0].iov_base, "abc", 3) == 0);
  REQUIRE(headers[1].msg_len == 4 && memcmp(parts[1].iov_base, "defg-", 5) == 0);
  const struct msghdr *second = &headers[1].msg_hdr;
  REQUIRE(second->msg_flags == 0 && second->msg_controllen == 0 && second->msg_namelen == 0);
  REQUIRE(second->msg_iov == &parts[1] && headers[2].msg_hdr.msg_controllen == 99);
}

// The kernel refuses a buffer that is badly aligned, where the file system has O_DIRECT. Some
// also clear all of the count, so this cannot run without SecHeap.
static void direct(const char *path) {
  int file = open(path, O_CREAT | O_TRUNC | O_RDWR | O_DIRECT, 0600);
  char *block = memset(aligned_alloc(4 * KIB, 4 * KIB), 'd', 4 * KIB);
  if (file < 0 || pwrite(file, block, 4 * KIB, 0) != 4 * KIB)
    return;
  *block = 0;
  REQUIRE(pread(file, block, 64 * MIB, 0) == 4 * KIB && *block == 'd');
}

static void others(void) {
  char *large = allocate(2 * MIB);
  int file = memfd_create("zeros", 0);
  REQUIRE(ftruncate(file, 2 * MIB) == 0 && read(file, large, 3 * MIB) == 2 * MIB);

  char *block = dashes(7);
  FILE *stream = fmemopen("abcdefg", 7, "r");
  REQUIRE(fread(block, 2, 100, stream) == 3 && feof(stream) && memcmp(block, "abcdefg", 7) == 0);
#if __GLIBC_PREREQ(2, 30)
  REQUIRE(getdents64(open("/proc/self/task", O_RDONLY), allocate(200), 9999) > 0);
#endif

  int poller = epoll_create1(0);
  struct epoll_event wanted = {EPOLLIN, {.u64 = 77}}, *ready = malloc(sizeof *ready);
  REQUIRE(epoll_ctl(poller, EPOLL_CTL_ADD, holding(SOCK_STREAM, "a", "b"), &wanted) == 0);
  REQUIRE(epoll_wait(poller, ready, 64, 0) == 1 && ready->data.u64 == 77);
}

int main(int argc, char **argv) {
  datagrams();
  vectors();
  messages();
  if (argc > 1)
    direct(argv[1]);
  others();
}
