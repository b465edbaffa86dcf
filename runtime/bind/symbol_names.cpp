// dladdr and the functions that print by it. libc's symbol table no longer says where its replaced
// functions lie, so these put the names back.
#include "bind/rebind.h"
#include "os/code.h"
#include "os/libc_names.h"
#include "os/process.h"

#include <stdlib.h>

namespace secheap::bind {
namespace {

// A pointer to a checked function is, to the program, one to libc's.
const void *asLibcs(const void *address) {
  for (size_t index = 0; index < os::kFirstHeapFunction && os::isRuntimeCode(addressOf(address));
       index++)
    if (replacementAt(index) == addressOf(address))
      return pointerTo(os::libcFunctionAt(index));
  return address;
}

bool mayBeInGlibc(const void *address) {
  return os::libc->code.holds(addressOf(address)) || os::libc->isSplit();
}

// For an answer that lacks a name. Returns the symbol, or null if `address` is in no such function.
const Elf64_Sym *restoreName(const void *address, Dl_info &info) {
  if (info.dli_sname || !mayBeInGlibc(address))
    return nullptr;
  size_t nearest = 0;
  auto offsetIn = [&](size_t index) { return addressOf(address) - os::libcFunctionAt(index); };
  for (size_t index = 1; index < os::kLibcFunctions; index++)
    nearest = offsetIn(index) < offsetIn(nearest) ? index : nearest;

  const os::Module owner = os::firstModuleThat(
      [&](const os::Module &module) { return module.segmentAt(addressOf(address)); });
  const Elf64_Sym *found = nullptr;
  owner.forEachVersion(os::libcNameAt(nearest), [&](const Elf64_Sym &each) {
    if (owner.bias() + each.st_value == replacementAt(nearest) && offsetIn(nearest) < each.st_size)
      found = &each;
    return found != nullptr;
  });
  if (found) {
    info.dli_sname = owner.nameOf(*found);
    info.dli_saddr = pointerTo(os::libcFunctionAt(nearest));
  }
  return found;
}

// Before glibc 2.34 dladdr is libdl's, which need not be loaded. It calls this function of libc's.
bool askLibc(const void *address, Dl_info &info) {
  if (!os::libc->isSplit())
    return os::libc->dladdr(address, &info) != 0;
  const auto ask = reinterpret_cast<int (*)(const void *, Dl_info *, void *, void *)>(
      os::Module::libc().addressOf("_dl_addr"));
  return ask && ask(address, &info, nullptr, nullptr) != 0;
}

constexpr size_t kMostLine = 512;

// A frame's line in glibc's words, if glibc's own would lack the name.
bool describeFrame(void *frame, Text gap, TextBuffer &line) {
  Dl_info info;
  if (!mayBeInGlibc(frame) || !askLibc(frame, info) || !restoreName(frame, info))
    return false;
  line.add(info.dli_fname).add('(').add(info.dli_sname).add('+');
  line.hex(addressOf(frame) - addressOf(info.dli_saddr)).add(')').add(gap);
  line.add('[').hex(addressOf(frame)).add(']');
  return true;
}

} // namespace
} // namespace secheap::bind

using namespace secheap;

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

int secheap_wrapped_dladdr1(const void *address, Dl_info *info, void **extra, int wanted) {
  address = bind::asLibcs(address);
  const int result = os::libc->dladdr1(address, info, extra, wanted);
  const Elf64_Sym *symbol = result != 0 ? bind::restoreName(address, *info) : nullptr;
  if (symbol && wanted == RTLD_DL_SYMENT)
    *extra = const_cast<Elf64_Sym *>(symbol);
  return result;
}

int secheap_wrapped_dladdr(const void *address, Dl_info *info) {
  return secheap_wrapped_dladdr1(address, info, nullptr, 0);
}

void secheap_wrapped_backtrace_symbols_fd(void *const *frames, int count, int descriptor) {
  for (int index = 0; index < count; index++) {
    if (FixedText<bind::kMostLine> line; bind::describeFrame(frames[index], "", line))
      os::writeAll(descriptor, line.add('\n').text());
    else
      os::libc->backtrace_symbols_fd(frames + index, 1, descriptor);
  }
}

// The caller frees the array and its strings as one block.
char **secheap_wrapped_backtrace_symbols(void *const *frames, int count) {
  char **plain = os::libc->backtrace_symbols(frames, count);
  auto forEachLine = [&](auto use) {
    for (int index = 0; plain && index < count; index++) {
      FixedText<bind::kMostLine> line;
      use(index, bind::describeFrame(frames[index], " ", line) ? line.text() : Text(plain[index]));
    }
  };
  size_t bytes = 0;
  forEachLine([&](int, Text line) { bytes += sizeof(char *) + line.size + 1; });
  auto *named = bytes != 0 ? static_cast<char **>(malloc(bytes)) : nullptr;
  if (!named)
    return plain;
  char *next = reinterpret_cast<char *>(named + count);
  forEachLine([&](int index, Text line) {
    named[index] = static_cast<char *>(os::libc->memcpy(next, line.data, line.size + 1));
    next += line.size + 1;
  });
  free(static_cast<void *>(plain));
  return named;
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)
