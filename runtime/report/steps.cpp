#include "report/steps.h"

#include "os/elf_file.h"
#include "report/diagnosis.h"
#include "report/host.h"
#include "report/suppressions.h"
#include "report/turn.h"

namespace secheap::report {
namespace {

// The compiler may make many copies of one call, and its line joins them. But a line of a header
// would join all its callers too.
bool namesOwnLine(const abi::Site *site) {
  const Frame noted = frameOfSite(site);
  return noted.line != 0 && isSourceFile(noted.file);
}

bool names(Text written, Text name) {
  FixedText<kMostStepName + 1> spelled;
  addName(spelled, name);
  return !name.empty() && (written == spelled.text() || matchesName(written, name));
}

os::Code codeAt(uintptr_t address) {
  os::Code code;
  return os::findCode(address, code) ? code : os::Code{0, "?", 0, 0};
}

} // namespace

// One step with its texts, which last as long as this does.
class Steps::Spelled {
public:
  Spelled(const Steps &steps, size_t index)
      : code(codeAt(steps.addressAt(index))), file(pathToOpen(code)) {
    if (code.start == 0)
      return;
    const Text id = code.buildId();
    step.build = id.empty() ? fileNameOf(code) : digits.inHex(id).text();
    if (steps.isSite(index)) {
      const Frame noted = frameOfSite(steps.site);
      step = {noted.function, step.build, true, noted.line};
      return;
    }
    step.position = steps.addressAt(index) - code.bias;
    // A file that was replaced since it was loaded would give wrong names.
    if (file.buildId() == id)
      step.name = file.functionAt(step.position);
    // The suffix of a part or a clone differs from build to build.
    step.name = step.name.first(step.name.find('.'));
  }

  const os::Code code;
  Step step;

private:
  const os::ElfFile file;
  FixedText<kBuildDigits + 1> digits;
};

Steps::Steps(const Error &error, const Stack &frames, Seen *remembered)
    : stack(frames), namings(remembered),
      site(namesOwnLine(error.caller.site) ? error.caller.site : nullptr) {
  // A tail call has left no frame.
  isSiteExtra =
      site && (stack.count == 0 || codeAt(addressOf(site)).start != codeAt(stack.pcs[0]).start);
}

uintptr_t Steps::addressAt(size_t index) const {
  return isSite(index) ? addressOf(site) : stack.pcs[index - isSiteExtra];
}

Text Steps::moduleAt(size_t index) const { return Text(codeAt(addressAt(index)).path).fileName(); }

Naming Steps::namingAt(size_t index) {
  if (isSite(index))
    return Naming::Own;
  const uint64_t hash = mixIn(0, addressAt(index));
  if (uint16_t known = 0; namings && namings->find(hash, known))
    return static_cast<Naming>(known);
  if (!Turn::isThisThreads()) {
    lacksNaming = true;
    return Naming::Own;
  }
  const Naming naming = namingOf(Spelled(*this, index).step.name);
  if (namings)
    namings->add(hash, static_cast<uint16_t>(naming));
  return naming;
}

bool Steps::hashPlace(uint64_t &hash) {
  for (uint64_t chosen = choosePlace(*this); chosen != 0; chosen &= chosen - 1) {
    const size_t index = __builtin_ctzll(chosen);
    if (isSite(index)) {
      // The instances of a template share their lines, but a step names one of them.
      const Frame noted = frameOfSite(site);
      hash = mixIn(mixIn(mixIn(hash, addressOf(noted.file.data)), noted.line), noted.function);
    } else {
      const Text bare = toolchainNameOf(moduleAt(index));
      hash = bare.empty() ? mixIn(hash, addressAt(index)) : mixIn(hash, bare);
    }
  }
  return !lacksNaming;
}

void Steps::writePlace(TextBuffer &out) {
  for (uint64_t chosen = choosePlace(*this); chosen != 0; chosen &= chosen - 1) {
    const size_t index = __builtin_ctzll(chosen);
    if (const Text bare = toolchainNameOf(moduleAt(index)); !bare.empty())
      addStep(out, {bare, {}, false, 0});
    else if (const Spelled spelled(*this, index); !spelled.step.build.empty())
      addStep(out, spelled.step);
  }
}

uintptr_t Steps::lastPc() {
  if (stack.count == 0)
    return 0;
  const size_t last = 63 - __builtin_clzll(choosePlace(*this));
  return stack.pcs[last == 0 ? 0 : last - isSiteExtra];
}

bool Steps::matches(const Step &wanted, size_t index) const {
  if (wanted.build.empty() && wanted.name == toolchainNameOf(moduleAt(index)))
    return true;
  const Spelled spelled(*this, index);
  const Step &own = spelled.step;
  if (wanted.build.empty())
    return names(wanted.name, own.name) || names(wanted.name, fileNameOf(spelled.code));
  // A report's frames show the whole of a build id, and its place only the start.
  const bool hasId = spelled.code.start != 0 && !spelled.code.buildId().empty();
  if (!names(hasId ? wanted.build.first(kBuildDigits) : wanted.build, own.build))
    return names(wanted.name, own.name);
  if (wanted.isLine)
    return own.isLine && wanted.position == own.position && names(wanted.name, own.name);
  // A log from before there were places has offsets alone.
  const bool hasFrame = !isSite(index) || !isSiteExtra;
  return hasFrame && wanted.position == stack.pcs[index - isSiteExtra] - spelled.code.bias;
}

bool Steps::isAt(Text place) const {
  size_t index = 0;
  for (Step wanted; !place.empty(); index++) {
    if (!takeStep(place, wanted))
      return false;
    // The way through a library may differ, once the step in it has matched.
    for (; index < count() && !matches(wanted, index); index++)
      if (index == 0 || !isLibrary(moduleAt(index)) || !(moduleAt(index) == moduleAt(index - 1)))
        return false;
    if (index == count())
      return false;
  }
  return true;
}

} // namespace secheap::report
