// secheap flags: what a stock compiler needs, for builds that use neither CMake nor pkg-config.
#include "Commands.h"
#include "Json.h"

namespace secheap::command {
namespace {

namespace fs = std::filesystem;

Words compileFlags(const FlagsRequest &Asked) {
  Words Flags = {"-I" + (prefix() / "include").string()};
  if (Asked.RuntimeOnly)
    return Flags;
  fs::path Plugins = prefix() / "lib/secheap";
  if (Asked.Clang != 0)
    Plugins /= "clang-" + std::to_string(Asked.Clang);
  if (!fs::exists(Plugins / "SecHeapPlugin.so")) {
    if (!Asked.Level.empty() || Asked.StrictFields || Asked.Clang != 0)
      throw Error("that needs the compiler's plugins, which are not in " + Plugins.string());
    warn("the compiler's plugins are not installed, so these flags give the runtime alone");
    return Flags;
  }
  Flags.insert(Flags.end(), {"-fplugin=" + (Plugins / "SecHeapPlugin.so").string(),
                             "-fpass-plugin=" + (Plugins / "SecHeapPass.so").string(),
                             "-D__SANITIZE_SECHEAP__"});
  if (!Asked.Level.empty())
    Flags.push_back("-fplugin-arg-secheap-level=" + Asked.Level);
  if (Asked.StrictFields)
    Flags.emplace_back("-fplugin-arg-secheap-strict-fields");
  return Flags;
}

Words linkFlags() {
  const std::string Folder = prefix() / "lib";
  return {"-L" + Folder,
          "-Xlinker",
          "-rpath=" + Folder,
          "-Wl,--export-dynamic-symbol=__secheap_default_options",
          "-Wl,--wrap=__sanitizer_install_malloc_and_free_hooks",
          "-lsecheap"};
}

std::string forShell(const std::string &Word) {
  std::string Escaped;
  for (char Each : Word) {
    if (Each == '\n')
      Escaped += "'\n'";
    else if (std::isalnum(static_cast<unsigned char>(Each)) || (Each & 0x80) ||
             std::string_view("-_=+,./:@%").find(Each) != std::string_view::npos)
      Escaped += Each;
    else
      Escaped += {'\\', Each};
  }
  return Escaped;
}

} // namespace

int printFlags(const FlagsRequest &Asked) {
  Words Compile = Asked.Compile || !Asked.Link ? compileFlags(Asked) : Words();
  Words Link = Asked.Link || !Asked.Compile ? linkFlags() : Words();
  if (Asked.Json) {
    printJson({{"cflags", Compile}, {"libs", Link}});
    return 0;
  }
  Compile.insert(Compile.end(), Link.begin(), Link.end());
  for (const std::string &Flag : Compile)
    std::cout << forShell(Flag) << (&Flag == &Compile.back() ? '\n' : ' ');
  return 0;
}

} // namespace secheap::command
