#include "Command.h"

#include "ClangOptions.h"
#include "LinkOrder.h"

namespace secheap::wrapper {
namespace {

Arguments compilerFlags(const Request &Asked, const std::string &Prefix) {
  // The pass is named too, as no frontend plugin runs on IR, which -save-temps also compiles.
  // -idirafter, because a prefix such as /usr must not change the order of the system's headers.
  const std::string Plugins = Prefix + "/" SECHEAP_PLUGIN_DIR;
  Arguments Flags = {"-fplugin=" + Plugins + "/SecHeapPlugin.so",
                     "-fpass-plugin=" + Plugins + "/SecHeapPass.so", "-D__SANITIZE_SECHEAP__",
                     "-idirafter", Prefix + "/include"};
  if (Asked.Level != "calls")
    Flags.push_back("-fplugin-arg-secheap-level=" + Asked.Level);
  if (Asked.StrictFields)
    Flags.emplace_back("-fplugin-arg-secheap-strict-fields");
  // The plugin adds its lists to a depfile by itself, but does not run under -M or -E.
  for (const std::string &Path : Asked.IgnoreLists)
    Flags.insert(Flags.end(),
                 {"-fplugin-arg-secheap-ignorelist=" + Path, "-Xclang", "-fdepfile-entry=" + Path});
  return Flags;
}

// A linker may see no use for either runtime yet, where it stands.
Arguments runtimeFlags(const Request &Asked, Output Produced, const std::string &Prefix) {
  if (!Asked.LinksRuntime || Produced == Output::Unlinked)
    return {};
  if (Produced == Output::StaticProgram && Asked.SharedRuntime)
    throw Error("invalid argument '-shared-libsan' not allowed in a static program");
  // A library cannot count on its host having a runtime.
  if (Produced == Output::SharedLibrary || Asked.SharedRuntime)
    return {"--push-state", "--no-as-needed", Prefix + "/lib/libsecheap.so",
            "--pop-state",  "-rpath",         Prefix + "/lib"};
  return {"--push-state", "--whole-archive", Prefix + "/lib/libsecheap.a", "--pop-state"};
}

Arguments linkerFlags(const Request &Asked, Output Produced, const std::string &Prefix) {
  Arguments Flags;
  // Libraries that are opened later must find the program's runtime before their own, and a shared
  // runtime the program's options. A file, because gold takes no patterns in a flag.
  if (Produced == Output::Program)
    Flags.push_back(Asked.SharedRuntime ? "--export-dynamic-symbol=__secheap_default_options"
                                        : "--dynamic-list=" + Prefix + "/lib/secheap/exports.list");
  const bool IsProgram = Produced == Output::Program || Produced == Output::StaticProgram;
  // libFuzzer brings a definition of its own, whose hooks no allocator would call.
  if (Asked.LinksFuzzer && IsProgram)
    Flags.emplace_back("--wrap=__sanitizer_install_malloc_and_free_hooks");
  // Whether a process goes on after an error is not for one of its libraries to say.
  if (Asked.Recovers && IsProgram)
    Flags.insert(Flags.end(),
                 {"--push-state", "--whole-archive", Prefix + "/lib/secheap/libsecheap_recover.a",
                  "--pop-state", "--export-dynamic-symbol=__secheap_recover"});
  return Flags;
}

// Not by -Wl, which would split a path at its commas.
Arguments toLinker(const Arguments &Flags) {
  Arguments Words;
  for (const std::string &Flag : Flags)
    Words.insert(Words.end(), {"-Xlinker", Flag});
  return Words;
}

void insertQuietly(Arguments &Command, size_t At, Arguments Flags) {
  if (Flags.empty())
    return;
  Flags.insert(Flags.begin(), "--start-no-unused-arguments");
  Flags.emplace_back("--end-no-unused-arguments");
  Command.insert(Command.begin() + static_cast<ptrdiff_t>(At), Flags.begin(), Flags.end());
}

} // namespace

Arguments buildCommand(const Request &Asked, const std::string &Prefix) {
  const Output Produced = findOutput(Asked.ForClang);
  Arguments Command = Asked.ForClang;
  if (const Arguments Runtime = runtimeFlags(Asked, Produced, Prefix); !Runtime.empty())
    insertQuietly(Command, findPlaceOfRuntime(Asked.ForClang), toLinker(Runtime));
  // These go first, where neither `-x` nor `--` applies to them and the user's flags override them.
  insertQuietly(Command, 0, toLinker(linkerFlags(Asked, Produced, Prefix)));
  insertQuietly(Command, 0, compilerFlags(Asked, Prefix));
  return Command;
}

} // namespace secheap::wrapper
