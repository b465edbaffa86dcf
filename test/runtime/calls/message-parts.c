// A sender's address and control data are judged by what arrives, not by their limits.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "Inputs/boundary.h"

#include <sys/socket.h>

// The kernel gives a socket that sends its credentials a name of six characters.
enum { NAME_BYTES = sizeof(sa_family_t) + 6 };

static int named_peer(void) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  for (int i = 0; i < 2; i++)
    REQUIRE(setsockopt(ends[i], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) == 0);
  REQUIRE(write(ends[0], "a", 1) == 1);
  return ends[1];
}

CASE(WRITES, recvfrom, NAME_BYTES, named_peer(), NULL, 0, 0, p, &(socklen_t){GENEROUS})
CASE(WRITES, recvmsg, NAME_BYTES, named_peer(), &(struct msghdr){p, GENEROUS}, 0)
CASE(WRITES, recvmsg, CMSG_LEN(sizeof(struct ucred)), named_peer(),
     &(struct msghdr){.msg_control = p, .msg_controllen = GENEROUS}, 0)

int main(void) { run_cases("check", ""); }
