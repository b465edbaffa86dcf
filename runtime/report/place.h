// A *place* tells one bug from another: it is the call in the program's own code, and the way from
// there into the libraries. Logs count by it, and suppressions name it. The command shares these
// functions, which touch nothing but their arguments.
//
// As text it is a list of steps, innermost first, with a space between them:
//   NAME@BUILD+0xOFFSET  a call. In that build the offset decides, and in any other the name.
//   NAME@BUILD:LINE      the same, where the compiler noted the line
//   NAME                 any call in a function or a module of that name
#pragma once

#include "base/text.h"

namespace secheap::report {

inline constexpr size_t kMostSteps = 12;
inline constexpr size_t kMostStepName = 120;
inline constexpr size_t kBuildDigits = 16;
inline constexpr size_t kPlaceBytes = kMostSteps * (2 * kMostStepName + 24);

struct Step {
  Text name;  // May be empty. In a line that a person wrote, * stands for any text.
  Text build; // The start of the build id, or else the module's file name. Empty for a bare name.
  bool isLine = false;
  uint64_t position = 0;
};

// Spells a name so that a line of suppressions can hold it, and no other name is spelled alike: an
// awkward byte as %xx, and the end of a long name as a hash.
void addName(TextBuffer &out, Text name);

void addStep(TextBuffer &place, const Step &step);

// Takes the first step from a text that starts with no space. False if it is malformed.
bool takeStep(Text &place, Step &step);

// These take a module's file name, which is empty for the program. Any other module is a plugin.
inline bool isLibrary(Text module) { return module.startsWith("lib") || module.startsWith("ld-"); }

// The bare name of libc or a C++ library, or nothing. Their code differs from host to host.
Text toolchainNameOf(Text module);
inline bool isToolchainName(Text name) { return name == "ld" || !toolchainNameOf(name).empty(); }

// False for a header, whose lines are in the code of all who include it.
bool isSourceFile(Text path);

enum class Naming : uint8_t { Own, Standard, Nameless };
Naming namingOf(Text function);

// The frames that make the place, a bit for each. `frames` has count(), moduleAt(index) and
// namingAt(index), of which the last is asked no more than is needed.
template <class Frames> uint64_t choosePlace(Frames &frames) {
  // Without names, a template of the standard library looks like the program's own code.
  constexpr unsigned kMostNameless = 3;
  uint64_t chosen = 0;
  unsigned nameless = 0;
  bool isSettled = false; // No more frames of this module are wanted.
  Text module = "/";
  for (size_t index = 0, steps = 0; index < frames.count() && steps < kMostSteps; index++) {
    const Text next = frames.moduleAt(index);
    const bool hasOwnCode = !isLibrary(module) && (isSettled || nameless != 0);
    // To a plugin that calls it, the program is a library too.
    if (hasOwnCode && (next == module ? isSettled : next.empty() || isLibrary(next)))
      break;
    if (!(next == module)) {
      module = next;
      nameless = 0;
    } else if (isSettled) {
      continue;
    }
    chosen |= uint64_t{1} << index;
    steps++;
    const Naming naming = toolchainNameOf(module).empty() ? frames.namingAt(index) : Naming::Own;
    isSettled =
        naming == Naming::Own || (naming == Naming::Nameless && ++nameless == kMostNameless);
  }
  return chosen;
}

} // namespace secheap::report
