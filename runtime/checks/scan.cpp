#include "checks/scan.h"

namespace secheap::checks {
namespace {

template <class Char>
bool surelyFits(const ScanConversion &conversion, size_t room, ScanInput<Char> &input) {
  if (!conversion.isText())
    return conversion.elementBytes <= room;
  const size_t fitting = room / mostBytesPerCharacter<Char>(conversion);
  if (conversion.kind == ScanConversion::Characters)
    return max(conversion.width, 1U) <= fitting;
  // No field is longer than the input.
  return (conversion.width != 0 && conversion.width < fitting) || input.length() < fitting;
}

} // namespace

template <class Char>
bool mayOverrun(const Call &call, const Char *text, ScanDialect dialect, ScanInput<Char> &input) {
  ScanTargets targets(call);
  ScanFormat<Char> format(text, dialect);
  for (ScanConversion conversion; format.next(conversion);) {
    if (conversion.kind == ScanConversion::Discarded)
      continue;
    const size_t room = roomOfTarget(targets.at(conversion.argument));
    if (room != map::kUnbounded && !surelyFits(conversion, room, input))
      return true;
  }
  return false;
}

template bool mayOverrun(const Call &, const char *, ScanDialect, ScanInput<char> &);
template bool mayOverrun(const Call &, const wchar_t *, ScanDialect, ScanInput<wchar_t> &);

} // namespace secheap::checks
