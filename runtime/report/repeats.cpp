// A process may be killed at any time, so the log is told of the repeats at 10, 100, 1,000 and so
// on, of each larger excess, and of the rest at exit.
#include "report/repeats.h"

#include "options/options.h"
#include "os/memory.h"
#include "report/forms.h"
#include "report/log.h"
#include "report/steps.h"
#include "report/turn.h"

namespace secheap::report {
namespace {

// A loop that runs off its block has a larger excess in each round.
constexpr unsigned kMostSmallRises = 16;

struct Reported {
  Repeats written; // Its count includes the report itself.
  Atomic<uint64_t> count;
  Atomic<size_t> before, past;
  unsigned rises;

  Excess excess() const { return {before.load(), past.load()}; }
};

struct Tables {
  Seen namings;
  Seen indexes;
  Reported places[Seen::kMost];
};
SECHEAP_SEALED os::Sealed<Tables *> tables;

bool hashOf(const Error &error, const Stack &stack, uint64_t &hash) {
  hash = mixIn(static_cast<uint64_t>(error.kind), addressOf(error.caller.function));
  hash = mixIn(hash, static_cast<uint64_t>(error.access));
  return Steps(error, stack, &tables.value->namings).hashPlace(hash);
}

void writeRepeats(Reported &place) {
  SECHEAP_BULKY static char storage[10 * kMostName]; // Two names, with their escapes.
  const Turn turn;
  Repeats news = place.written;
  news.count = place.count.load() - place.written.count;
  news.excess = place.excess();
  if (!turn.granted() || (news.count == 0 && place.written.excess.covers(news.excess)))
    return;
  place.rises += !place.written.excess.covers(news.excess);
  place.written.count += news.count;
  place.written.excess = news.excess;
  TextBuffer out(storage, sizeof storage);
  if (options->log_format == LogFormat::Json)
    writeJson(out, news);
  else
    writeText(out, news);
  writeToLog(out.text());
}

// True if it rose.
bool raiseTo(Atomic<size_t> &most, size_t bytes) {
  for (size_t seen = most.load(); seen < bytes; seen = most.load())
    if (most.compareAndSwap(seen, bytes))
      return true;
  return false;
}

bool isPowerOfTen(uint64_t number) {
  while (number % 10 == 0)
    number /= 10;
  return number == 1;
}

bool isWorthTelling(const Reported &place, Excess larger) {
  const Excess told = place.written.excess;
  return place.rises < kMostSmallRises || !Excess{2 * told.before, 2 * told.past}.covers(larger);
}

// After the program's own destructors.
__attribute__((destructor(101))) void writeLastRepeats() {
  for (size_t index = 0; tables.value && index < tables.value->indexes.size(); index++)
    if (Reported &place = tables.value->places[index]; place.count.load() != place.written.count)
      writeRepeats(place);
}

} // namespace

void startCountingRepeats() {
  tables.value = pointerTo<Tables>(os::mapGuarded(alignUp(sizeof(Tables), os::pageSize())));
}

bool countRepeat(const Error &error, const Stack &stack) {
  uint64_t hash = 0;
  uint16_t index = 0;
  if (!tables.value)
    return false;
  if (!hashOf(error, stack, hash) || !tables.value->indexes.find(hash, index))
    return tables.value->indexes.full();
  Reported &place = tables.value->places[index % Seen::kMost];
  const Excess excess = excessOf(error);
  const bool isFurtherBefore = raiseTo(place.before, excess.before);
  const bool isLarger = raiseTo(place.past, excess.past) || isFurtherBefore;
  if (isPowerOfTen(place.count.add(1) + 1) || (isLarger && isWorthTelling(place, excess)))
    writeRepeats(place);
  return true;
}

void noteReported(const Diagnosis &diagnosis) {
  const Error &error = diagnosis.error;
  uint64_t hash = 0;
  if (!tables.value || !hashOf(error, diagnosis.stack, hash))
    return;
  Seen &indexes = tables.value->indexes;
  Reported &place = tables.value->places[indexes.size()];
  const uintptr_t pc = diagnosis.stack.count != 0 ? diagnosis.stack.pcs[0] : 0;
  const uintptr_t lastPc = Steps(error, diagnosis.stack, &tables.value->namings).lastPc();
  place.written = {diagnosis.id(), error.caller.function, pc, lastPc, 1, diagnosis.excess};
  place.count.store(1);
  place.before.store(place.written.excess.before);
  place.past.store(place.written.excess.past);
  place.rises = 0;
  indexes.add(hash, static_cast<uint16_t>(indexes.size()));
  if (FixedText<96> line; indexes.full())
    warn(line.decimal(Seen::kMost).add(" places were reported; no more will be").text());
}

void forgetReported() {
  if (tables.value)
    tables.value->indexes.clear();
}

} // namespace secheap::report
