#include "Request.h"

#include "ClangOptions.h"

#include <cerrno>
#include <cstring>
#include <set>

#include <unistd.h>

namespace secheap::wrapper {
namespace {

constexpr std::string_view OurName = "secheap";

/// These replace malloc too, and whichever runtime lost would silently check nothing.
bool hasOwnAllocator(std::string_view Sanitizer) {
  return isOneOf(Sanitizer, {"address", "kernel-address", "hwaddress", "kernel-hwaddress", "memory",
                             "kernel-memory", "thread", "leak", "scudo", "dataflow", "numerical",
                             "realtime", "type"});
}

class Parser {
public:
  void addVerbatim(const std::string &Word) { Result.ForClang.push_back(Word); }

  void addOption(const std::string &Word) {
    size_t Equals = Word.find('=');
    size_t NameLength = Equals == std::string::npos ? Word.size() : Equals + 1;
    std::string_view Name = std::string_view(Word).substr(0, NameLength);
    std::string_view Value = std::string_view(Word).substr(NameLength);

    if (startsWith(Name, "-fsanitize-secheap-"))
      NeedsUs = Word;
    if (isOneOf(Name, {"-fsanitize=", "-fno-sanitize="})) {
      applyList(Sanitizers, Name, Value);
      WasEnabled |= Sanitizers.count(OurName) != 0;
    } else if (isOneOf(Name, {"-fsanitize-recover=", "-fno-sanitize-recover="})) {
      applyList(Recovering, Name, Value);
      NeedsUs = NeedsUs.empty() && Recovering.count(OurName) != 0 ? Word : NeedsUs;
    } else if (Name == "-fsanitize-secheap-level=") {
      Result.Level = Value;
    } else if (isOneOf(Name, {"-fsanitize-secheap-strict-fields",
                              "-fno-sanitize-secheap-strict-fields"})) {
      Result.StrictFields = !startsWith(Name, "-fno-");
    } else if (startsWith(Name, "-fsanitize-secheap-")) {
      Unsupported = Word;
    } else {
      noteClangOption(Name, Value);
      addVerbatim(Word);
    }
  }

  Request finish() {
    Result.Enabled = Sanitizers.erase(OurName) != 0;
    // Not `all`: a flag that was meant for UBSan must not stop SecHeap from stopping attacks.
    Result.Recovers = Recovering.count(OurName) != 0;
    Result.LinksFuzzer = Sanitizers.count("fuzzer") != 0;
    if (Result.Enabled) {
      refuseWhatCannotBeHonoured();
      takeIgnoreLists();
    } else if (!NeedsUs.empty() && !WasEnabled && !IsQuiet) {
      // A file that switches SecHeap off again has been thought about.
      Result.Warning = "'" + NeedsUs + "' has no effect without '-fsanitize=secheap'";
    }
    return Result;
  }

private:
  using Names = std::set<std::string_view>;

  /// Later flags win. clang gets the list without our name.
  void applyList(Names &Set, std::string_view Flag, std::string_view List) {
    bool Adds = !startsWith(Flag, "-fno-");
    Arguments Others;
    for (std::string_view Item : splitAtCommas(List)) {
      if (Adds)
        Set.insert(Item);
      else if (Item == "all")
        Set.clear();
      else
        Set.erase(Item);
      if (Item != OurName)
        Others.emplace_back(Item);
    }
    if (Others.empty())
      return;
    std::string Word(Flag);
    for (const std::string &Item : Others)
      Word.append(Item).push_back(',');
    Word.pop_back();
    addVerbatim(Word);
  }

  void noteClangOption(std::string_view Name, std::string_view Value) {
    if (isOneOf(Name, {"-shared-libsan", "-shared-libasan"}))
      Result.SharedRuntime = true;
    else if (isOneOf(Name, {"-static-libsan", "-static-libasan"}))
      Result.SharedRuntime = false;
    else if (isOneOf(Name, {"-fsanitize-link-runtime", "-fno-sanitize-link-runtime"}))
      Result.LinksRuntime = !startsWith(Name, "-fno-");
    else if (isOneOf(Name, {"-w", "-Qunused-arguments"}))
      IsQuiet = true;
    else if (Name == "-fno-sanitize-recover")
      Recovering.clear();
    else if (isOneOf(Name, {"-fsanitize-ignorelist=", "-fsanitize-blacklist="}))
      addIgnoreList(Value);
    else if (isOneOf(Name, {"-fno-sanitize-ignorelist", "-fno-sanitize-blacklist"}))
      Result.IgnoreLists.clear();
  }

  void addIgnoreList(std::string_view Path) {
    Result.IgnoreLists.emplace_back(Path);
    ListPositions.push_back(Result.ForClang.size());
  }

  void refuseWhatCannotBeHonoured() const {
    for (std::string_view Other : Sanitizers)
      if (hasOwnAllocator(Other))
        throw Error("invalid argument '-fsanitize=secheap' not allowed with '-fsanitize=" +
                    std::string(Other) + "': both replace the allocator");
    if (!isOneOf(Result.Level, {"calls", "writes", "all"}))
      throw Error(
          "unsupported argument '" + Result.Level +
          "' to option '-fsanitize-secheap-level='; the levels are 'calls', 'writes' and 'all'");
    if (!Unsupported.empty())
      throw Error("unsupported option '" + Unsupported + "'");
  }

  void takeIgnoreLists() {
    for (const std::string &Path : Result.IgnoreLists)
      if (access(Path.c_str(), R_OK) != 0)
        throw Error("cannot read the ignore list '" + Path + "': " + std::strerror(errno));
    // clang parses the lists even if it has no use for them, and stumbles over a byte order mark.
    if (Sanitizers.empty())
      for (auto At = ListPositions.rbegin(); At != ListPositions.rend(); ++At)
        Result.ForClang.erase(Result.ForClang.begin() + static_cast<ptrdiff_t>(*At));
  }

  Request Result;
  Names Sanitizers;
  Names Recovering;
  std::string Unsupported;
  std::string NeedsUs; ///< A flag that means nothing unless SecHeap is on.
  bool WasEnabled = false;
  bool IsQuiet = false;
  std::vector<size_t> ListPositions; ///< In Result.ForClang.
};

} // namespace

Request parseRequest(const Arguments &Given) {
  Parser Flags;
  for (const Argument &Each : splitArguments(Given)) {
    if (!Each.Option.empty())
      Flags.addOption(Given[Each.At]);
    if (Each.HasValue)
      Flags.addVerbatim(std::string(Each.Value));
  }
  return Flags.finish();
}

} // namespace secheap::wrapper
