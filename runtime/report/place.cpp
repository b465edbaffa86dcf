#include "report/place.h"

#include "report/hash.h"

namespace secheap::report {

void addName(TextBuffer &out, Text name) {
  constexpr size_t kTailBytes = Text("%xx~0x12345678").size;
  const size_t limit = out.text().size + kMostStepName - kTailBytes;
  for (; !name.empty() && out.text().size <= limit; name = name.from(1)) {
    const Text each = name.first(1);
    if (each[0] <= ' ' || each[0] > '~' || Text("@#\"'\\*%").contains(each))
      out.add('%').inHex(each);
    else
      out.add(each);
  }
  if (!name.empty())
    out.add('~').hex(static_cast<uint32_t>(mixIn(0, name)));
}

void addStep(TextBuffer &place, const Step &step) {
  if (!place.text().empty())
    place.add(' ');
  addName(place, step.name);
  if (step.build.empty())
    return;
  addName(place.add('@'), step.build);
  if (step.isLine)
    place.add(':').decimal(step.position);
  else
    place.add('+').hex(step.position);
}

bool takeStep(Text &place, Step &step) {
  const Text word = place.first(min(place.find(' '), place.find('\t')));
  place = place.from(word.size);
  while (place.startsWith(" ") || place.startsWith("\t"))
    place = place.from(1);
  step = {word.first(word.find('@')), {}, false, 0};
  if (step.name.size == word.size)
    return true;
  const Text where = word.from(step.name.size + 1);
  size_t start = where.size;
  while (start != 0 && where[start - 1] != '+' && where[start - 1] != ':')
    start--;
  if (start < 2)
    return false;
  step.build = where.first(start - 1);
  step.isLine = where[start - 1] == ':';
  return where.from(start).toNumber(step.position);
}

Text toolchainNameOf(Text module) {
  static constexpr char kNames[][12] = {"libc",   "libm",      "libpthread", "libdl",
                                        "libc++", "libc++abi", "libstdc++",  "libgcc_s"};
  // Before glibc 2.34 the files were called like libc-2.28.so.
  const Text name = module.first(min(module.find('.'), module.search("-2.")));
  for (const Text each : kNames)
    if (name == each)
      return each;
  return module.startsWith("ld-") ? "ld" : "";
}

bool isSourceFile(Text path) {
  return path.endsWith(".c") || path.endsWith(".cc") || path.endsWith(".C") ||
         path.endsWith(".cpp") || path.endsWith(".cxx");
}

Naming namingOf(Text function) {
  if (function.empty())
    return Naming::Nameless;
  // Reserved names, the namespaces std and __gnu_cxx, and the Itanium ABI's short forms for std.
  static constexpr char kStarts[][16] = {
      "__",    "_IO_",  "std::",  "_ZSt",          "_ZNS",
      "_ZNKS", "_ZZNS", "_ZZNKS", "_ZN9__gnu_cxx", "_ZNK9__gnu_cxx"};
  for (const Text each : kStarts)
    if (function.startsWith(each))
      return Naming::Standard;
  // The demangled name of a template starts with its result.
  const Text head = function.first(min(function.find('('), function.find('<')));
  return head.contains(" std::") ? Naming::Standard : Naming::Own;
}

} // namespace secheap::report
