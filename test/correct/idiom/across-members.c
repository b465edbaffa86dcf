// The mem functions may start at one member and run on through the next ones.
// RUN: %each_way

#include "../Inputs/correct.h"

struct packet {
  int kind;
  char from[4], to[4];
  long hops[2];
};

int main(void) {
  struct packet *packet = malloc(sizeof *packet), model = {1, "abc", "def", {2, 3}};
  REQUIRE(packet);
  size_t rest = OPAQUE(sizeof model - offsetof(struct packet, from));
  memcpy(packet->from, model.from, rest);
  REQUIRE(OPAQUE(packet)->hops[1] == 3 && memcmp(packet->from, model.from, rest) == 0);
  memmove(&packet->kind, packet->from, rest);
  REQUIRE(strcmp(OPAQUE(packet)->from, "def") == 0);
  memset(packet->from, 0, rest);
  REQUIRE(OPAQUE(packet)->hops[1] == 0);
  free(packet);
}
