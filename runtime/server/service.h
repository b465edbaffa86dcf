// The server's side of the protocol. It reads each word of the client's once, and trusts none.
#pragma once

#include "server/ledger.h"

namespace secheap::server {

class Service {
public:
  // Null if there is no memory.
  static Service *create(const Shared &shared, Allocate allocate, const ChaChaKey &seed);

  // Deals with all that is published. False if there was nothing.
  bool step();

  bool hasMessages() const;

  // After a verdict that leaves the client's state in doubt.
  bool hasEnded() const { return ended; }

private:
  struct ChannelRecord {
    LaneRecord **lanes;
    Slab *opening;
    heap::Lane openingLane;
  };

  bool serve(size_t channel);
  Verdict obey(size_t channel, Word word);
  Verdict obeyForLane(size_t channel, Word word);
  void topUp(LaneRecord &lane, Supply &supply, uint32_t goal);
  void renewKey();
  void pronounce(Verdict verdict, uintptr_t address);

  Shared shared;
  Allocate allocate;
  Ledger ledger;
  Random random;
  ChannelRecord channels[kMostChannels];
  uint32_t verdicts;
  bool ended;
};

} // namespace secheap::server
