// A sweep cuts no transfer short. A signal still does, and the thread can still be cancelled.
//
// REQUIRES: x86_64
// RUN: %cc -fexceptions %s -o %t
// RUN: %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// CHECK: sweeps: {{[1-9][0-9]+}} done

#include "Inputs/sweeping.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

enum { SIZE = 1 << 20, PIECE = 20000 };

static char sent[SIZE], received[SIZE];
static int ends[2], file;

static struct iovec *pieces_of(char *all) {
  static struct iovec pieces[4];
  const size_t cuts[] = {0, 300001, 300001, 700003, SIZE};
  for (size_t i = 0; i < 4; i++)
    pieces[i] = (struct iovec){all + cuts[i], cuts[i + 1] - cuts[i]};
  return pieces;
}
#define MESSAGE(all) (&(struct msghdr){.msg_iov = pieces_of(all), .msg_iovlen = 4})

static void by_write(void) { REQUIRE(write(ends[1], sent, SIZE) == SIZE); }

// A function that calls no other may keep its variables below the stack pointer.
static void by_instruction(void) {
  long result = SYS_write, kept = 0;
  asm volatile(
      "sub $256, %%rsp; movq $7, -128(%%rsp); syscall; mov -128(%%rsp), %1; add $256, %%rsp"
      : "+a"(result), "=r"(kept)
      : "D"(ends[1]), "S"(sent), "d"((size_t)SIZE)
      : "rcx", "r11", "memory");
  REQUIRE(result == SIZE && kept == 7);
}

static void by_writev(void) { REQUIRE(writev(ends[1], pieces_of(sent), 4) == SIZE); }
static void by_send(void) { REQUIRE(send(ends[1], sent, SIZE, 0) == SIZE); }
static void by_sendmsg(void) { REQUIRE(sendmsg(ends[1], MESSAGE(sent), 0) == SIZE); }
static void by_sendfile(void) { REQUIRE(sendfile(ends[1], file, &(off_t){0}, SIZE) == SIZE); }
static void by_recv(void) { REQUIRE(recv(ends[0], received, SIZE, MSG_WAITALL) == SIZE); }
static void by_recvmsg(void) { REQUIRE(recvmsg(ends[0], MESSAGE(received), MSG_WAITALL) == SIZE); }

static void read_slowly(void) {
  for (ssize_t done = 0, got; done < SIZE; done += got, usleep(500))
    REQUIRE((got = read(ends[0], received + done, PIECE < SIZE - done ? PIECE : SIZE - done)) > 0);
}

static void write_slowly(void) {
  for (ssize_t done = 0, put; done < SIZE; done += put, usleep(500))
    REQUIRE((put = write(ends[1], sent + done, PIECE < SIZE - done ? PIECE : SIZE - done)) > 0);
}

static void transfer(Job *one, Job *other) {
  memset(received, 0, SIZE);
  sweep_beside((Job *[]){one, other}, 2);
  REQUIRE(memcmp(sent, received, SIZE) == 0);
}

static void read_randomness(void) {
  FILE *device = fopen("/dev/urandom", "r");
  for (int round = 0; round < 20; round++)
    REQUIRE(getrandom(received, SIZE, 0) == SIZE && read(fileno(device), received, SIZE) == SIZE);
  fclose(device);
}

// These are short by nature, and must not be joined. Each socket may be newer than the sweep, and
// take the number of a stream.
static void pass_datagrams(void) {
  for (int round = 0; round < 50000; round++) {
    const bool is_stream = round % 2 == 0;
    REQUIRE(socketpair(AF_UNIX, is_stream ? SOCK_STREAM : SOCK_DGRAM, 0, ends) == 0);
    REQUIRE(write(ends[1], sent, 5) == 5);
    REQUIRE(recv(ends[0], received, 9, is_stream ? 0 : MSG_WAITALL) == 5);
    REQUIRE(close(ends[0]) == 0 && close(ends[1]) == 0);
  }
}

enum { BATCH = 64 };

static struct mmsghdr *batch_of(char *all) {
  static struct iovec pieces[BATCH];
  static struct mmsghdr messages[BATCH];
  for (size_t i = 0; i < BATCH; i++) {
    pieces[i] = (struct iovec){all + i * (SIZE / BATCH), SIZE / BATCH};
    messages[i].msg_hdr = (struct msghdr){.msg_iov = &pieces[i], .msg_iovlen = 1};
  }
  return messages;
}

static void by_sendmmsg(void) { REQUIRE(sendmmsg(ends[1], batch_of(sent), BATCH, 0) == BATCH); }
static void by_recvmmsg(void) {
  REQUIRE(recvmmsg(ends[0], batch_of(received), BATCH, 0, NULL) == BATCH);
}

static void write_datagrams(void) {
  for (size_t done = 0; done < SIZE; done += SIZE / BATCH, usleep(500))
    REQUIRE(write(ends[1], sent + done, SIZE / BATCH) == SIZE / BATCH);
}

static bool has_cleaned_up;
static void clean_up(const int *unused) { has_cleaned_up = true; }
static void take_signal(int unused) {}

static void *write_unread(void *unused) {
  __attribute__((cleanup(clean_up))) const int scope = 0;
  return write(ends[1], sent, SIZE) > 0 ? sent : NULL;
}

static void end_blocked_writer(bool cancels) {
  pthread_t writer;
  REQUIRE(pipe(ends) == 0 && pthread_create(&writer, NULL, write_unread, NULL) == 0);
  for (int waiting = 0; waiting == 0; usleep(1000))
    REQUIRE(ioctl(ends[0], FIONREAD, &waiting) == 0);
  malloc_trim(0);
  malloc_trim(0);
  has_cleaned_up = false;
  void *result = NULL;
  REQUIRE(!cancels || pthread_cancel(writer) == 0);
  while (pthread_tryjoin_np(writer, &result) != 0)
    REQUIRE((cancels || pthread_kill(writer, SIGUSR1) == 0) && usleep(1000) == 0);
  REQUIRE(has_cleaned_up && result == (cancels ? PTHREAD_CANCELED : sent));
}

int main(void) {
  REQUIRE(getrandom(sent, SIZE, 0) == SIZE);
  REQUIRE((file = memfd_create("sent", 0)) >= 0 && write(file, sent, SIZE) == SIZE);
  REQUIRE(pipe(ends) == 0);
  transfer(by_write, read_slowly);
  transfer(by_instruction, read_slowly);
  transfer(by_writev, read_slowly);
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  transfer(by_send, read_slowly);
  transfer(by_sendmsg, read_slowly);
  transfer(by_sendfile, read_slowly);
  transfer(by_recv, write_slowly);
  transfer(by_recvmsg, write_slowly);
  const struct timeval limit = {100, 0};
  REQUIRE(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
  REQUIRE(setsockopt(ends[1], SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0);
  transfer(by_writev, read_slowly);
  transfer(by_recv, write_slowly);
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  transfer(by_sendmmsg, read_slowly);
  transfer(by_recvmmsg, write_datagrams);
  sweep_beside((Job *[]){read_randomness}, 1);
  sweep_beside((Job *[]){pass_datagrams}, 1);
  REQUIRE(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = take_signal}, NULL) == 0);
  end_blocked_writer(false);
  end_blocked_writer(true);
}
