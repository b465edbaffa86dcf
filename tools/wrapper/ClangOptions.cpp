#include "ClangOptions.h"

namespace secheap::wrapper {
namespace {

/// Whether the argument after \p Option is its value, and so neither an option nor an input.
bool takesSeparateValue(std::string_view Option) {
  if (startsWith(Option, "-Xarch_") || startsWith(Option, "-Xopenmp-target"))
    return true;
  // clang-format off
  return isOneOf(Option, {
      "-A", "-B", "-D", "-F", "-G", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U",
      "-Xanalyzer", "-Xassembler", "-Xclang", "-Xclangas", "-Xcuda-fatbinary", "-Xcuda-ptxas",
      "-Xlinker", "-Xoffload-linker", "-Xpreprocessor", "-arch", "-ccc-gcc-name",
      "-ccc-install-dir", "-cxx-isystem", "-dependency-dot", "-dependency-file", "-dumpdir", "-e",
      "-fdebug-compilation-dir", "-fmodule-implementation-of", "-fmodules-user-build-path",
      "-gen-cdb-fragment-path", "-idirafter", "-iframework", "-imacros", "-imultilib", "-include",
      "-include-pch", "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after",
      "-ivfsoverlay", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-l", "-meabi",
      "-mllvm", "-module-dependency-dir", "-mthread-model", "-o", "-resource-dir", "-rpath",
      "-serialize-diagnostics", "-stdlib++-isystem", "-target", "-u", "-vfsoverlay",
      "-working-directory", "-x", "-z", "--analyzer-output", "--assert", "--config",
      "--define-macro", "--for-linker", "--force-link", "--imacros", "--include",
      "--include-directory", "--include-directory-after", "--include-prefix", "--language",
      "--library-directory", "--output", "--param", "--prefix", "--rtlib",
      "--serialize-diagnostics", "--std", "--stdlib", "--sysroot", "--undefine-macro"});
  // clang-format on
}

} // namespace

std::vector<Argument> splitArguments(const Arguments &Given) {
  std::vector<Argument> Found;
  bool OnlyInputs = false;
  for (size_t At = 0; At < Given.size(); ++At) {
    const std::string &Word = Given[At];
    if (OnlyInputs || Word == "-" || !startsWith(Word, "-")) {
      Found.push_back({{}, Word, true, At});
    } else if (takesSeparateValue(Word) && At + 1 < Given.size()) {
      Found.push_back({Word, Given[At + 1], true, At});
      ++At;
    } else {
      Found.push_back({Word, {}, false, At});
    }
    OnlyInputs |= Word == "--";
  }
  return Found;
}

std::vector<std::string_view> wordsForLinker(const Argument &Given) {
  if (isOneOf(Given.Option, {"-Xlinker", "--for-linker"}))
    return {Given.Value};
  if (startsWith(Given.Option, "-Wl,"))
    return splitAtCommas(Given.Option.substr(4));
  return {};
}

namespace {

bool stopsBeforeLinking(std::string_view Option) {
  // clang-format off
  return startsWith(Option, "-fmodule-header") || isOneOf(Option, {
      "-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-emit-ast", "-extract-api",
      "-module-file-info", "-verify-pch", "--analyze", "--assemble", "--compile", "--dependencies",
      "--driver-mode=cpp", "--emit-static-lib", "--precompile", "--preprocess",
      "--user-dependencies"});
  // clang-format on
}

/// A header is precompiled, and nothing of it is linked.
bool isHeader(std::string_view Path, std::string_view Language) {
  if (Language != "none")
    return Language.find("header") != std::string_view::npos;
  size_t Dot = Path.rfind('.');
  return Dot != std::string_view::npos &&
         isOneOf(Path.substr(Dot + 1), {"h", "H", "hh", "hpp", "hxx"});
}

class OutputFinder {
public:
  void addInput(std::string_view Path) { HasInput |= !Path.empty() && !isHeader(Path, Language); }

  void addOption(std::string_view Option, std::string_view Value) {
    if (stopsBeforeLinking(Option)) {
      Stops = true;
    } else if (isOneOf(Option, {"-shared", "--shared"})) {
      Shared = true;
    } else if (isOneOf(Option, {"-static", "--static", "-static-pie"})) {
      Static = true;
    } else if (isOneOf(Option, {"-x", "--language"})) {
      Language = Value;
    } else if (startsWith(Option, "-x") || startsWith(Option, "--language=")) {
      Language = Option.substr(Option[1] == 'x' ? 2 : Option.find('=') + 1);
    } else if (startsWith(Option, "-l")) {
      HasInput = true;
    }
  }

  void addLinkerOption(std::string_view Option) {
    HasInput = true;
    Stops |= isOneOf(Option, {"-r", "--relocatable"});
    Shared |= isOneOf(Option, {"-shared", "--shared", "-Bshareable"});
  }

  Output result() const {
    if (Stops || !HasInput)
      return Output::Unlinked;
    if (Shared)
      return Output::SharedLibrary;
    return Static ? Output::StaticProgram : Output::Program;
  }

private:
  std::string_view Language = "none";
  bool HasInput = false;
  bool Stops = false;
  bool Shared = false;
  bool Static = false;
};

} // namespace

Output findOutput(const Arguments &Given) {
  OutputFinder Finder;
  for (const Argument &Each : splitArguments(Given)) {
    if (Each.Option.empty())
      Finder.addInput(Each.Value);
    else
      Finder.addOption(Each.Option, Each.Value);
    for (std::string_view Word : wordsForLinker(Each))
      Finder.addLinkerOption(Word);
  }
  return Finder.result();
}

} // namespace secheap::wrapper
