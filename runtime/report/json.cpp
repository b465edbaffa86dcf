#include "report/json.h"

#include "os/process.h"
#include "os/sandbox.h"
#include "os/syscall.h"

namespace secheap::report {
namespace {

void escape(TextBuffer &out, uint32_t point) {
  out.add("\\u");
  for (int shift = 12; shift >= 0; shift -= 4)
    out.add("0123456789abcdef"[point >> shift & 15]);
}

unsigned daysIn(unsigned year, unsigned month) {
  if (month == 2)
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  return 30 + (month + month / 8) % 2;
}

} // namespace

TextBuffer &openJsonLine(TextBuffer &out) {
  jsonKey(out.add("{\"format\":").decimal(kJsonFormat), "pid").decimal(os::processId());
  if (timespec now; os::maySurvive({SYS_clock_gettime}) &&
                    os::call(SYS_clock_gettime, CLOCK_REALTIME, &now) == 0 && now.tv_sec >= 0)
    jsonTime(jsonKey(out, "time"), now);
  return out;
}

TextBuffer &jsonTime(TextBuffer &out, const timespec &time) {
  constexpr uint64_t kDay = uint64_t{24} * 60 * 60;
  uint64_t days = time.tv_sec / kDay;
  unsigned year = 1970;
  unsigned month = 1;
  while (days >= daysIn(year, month)) {
    days -= daysIn(year, month);
    month = month % 12 + 1;
    year += month == 1;
  }
  const uint64_t seconds = time.tv_sec % kDay;
  const auto part = [&](char before, uint64_t number, uint64_t firstDigit = 10) {
    out.add(before);
    for (; firstDigit != 0; firstDigit /= 10)
      out.decimal(number / firstDigit % 10);
  };
  part('"', year, 1000);
  part('-', month);
  part('-', days + 1);
  part('T', seconds / 3600);
  part(':', seconds / 60 % 60);
  part(':', seconds % 60);
  part('.', time.tv_nsec / 1'000'000, 100);
  return out.add("Z\"");
}

TextBuffer &jsonKey(TextBuffer &out, Text key) { return out.add(",\"").add(key).add("\":"); }

TextBuffer &jsonString(TextBuffer &out, Text text) {
  out.add('"');
  while (!text.empty()) {
    const Character next = Character::firstOf(text);
    if (!next.isPrintable())
      escape(out, next.point);
    else
      out.add(next.point == '"' || next.point == '\\' ? "\\" : "").add(next.bytes);
    text = text.from(next.bytes.size);
  }
  return out.add('"');
}

TextBuffer &jsonAddress(TextBuffer &out, uintptr_t address) {
  return out.add('"').hex(address).add('"');
}

} // namespace secheap::report
