#include "LinkOrder.h"

#include "ClangOptions.h"
#include "Library.h"

#include <cstdlib>
#include <optional>
#include <sstream>
#include <utility>

namespace secheap::wrapper {
namespace {

namespace fs = std::filesystem;

struct Input {
  std::string_view Name;
  bool IsSearchedFor; ///< It was named by -l.
  size_t At;
};

class LinkInputs {
public:
  explicit LinkInputs(const Arguments &Given) : End(Given.size()) {
    for (const Argument &Each : splitArguments(Given)) {
      if (Each.Option == "--") {
        End = Each.At; // No flag can follow it.
        break;
      }
      const std::vector<std::string_view> Words = wordsForLinker(Each);
      for (const std::string_view Word : Words)
        addWord(Word, Each.At);
      if (Each.Option.empty() || isOneOf(Each.Option, {"-l", "-L"}))
        add(Each.Option, Each.Value, Each.At);
      else if (Words.empty())
        addWord(Each.Option, Each.At);
    }
    std::istringstream Variable(std::getenv("LIBRARY_PATH") ? std::getenv("LIBRARY_PATH") : "");
    for (std::string Folder; std::getline(Variable, Folder, ':');)
      Folders.emplace_back(Folder);
    Folders.insert(Folders.end(),
                   {"/usr/lib/" SECHEAP_MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/local/lib"});
  }

  size_t placeOfRuntime() const {
    std::optional<size_t> Place;
    for (const Input &Each : Inputs) {
      const Library Kind = classify(Each);
      if (Kind == Library::OwnOperators)
        Place = End;
      else if (Kind == Library::Allocator && Place == End)
        Place = Each.At;
    }
    return Place.value_or(0);
  }

private:
  void add(std::string_view Option, std::string_view Value, size_t At) {
    if (Option == "-L")
      Folders.emplace_back(Value);
    else
      Inputs.push_back({Value, Option == "-l", At});
  }

  void addWord(std::string_view Word, size_t At) {
    if (!Pending.empty())
      add(std::exchange(Pending, {}), Word, At);
    else if (isOneOf(Word, {"-l", "-L"}))
      Pending = Word;
    else if (startsWith(Word, "-l") || startsWith(Word, "-L"))
      add(Word.substr(0, 2), Word.substr(2), At);
    else if (!startsWith(Word, "-"))
      add({}, Word, At);
  }

  /// Of a library in both forms, either may be the one that is linked.
  Library classify(const Input &Named) const {
    if (!Named.IsSearchedFor)
      return classifyLibrary(Named.Name);
    const std::string Stem = "lib" + std::string(Named.Name);
    const Arguments Files = startsWith(Named.Name, ":")
                                ? Arguments{std::string(Named.Name.substr(1))}
                                : Arguments{Stem + ".so", Stem + ".a"};
    for (const fs::path &Folder : Folders) {
      std::optional<Library> Kind;
      for (const std::string &File : Files)
        if (std::error_code Failure; fs::exists(Folder / File, Failure))
          Kind = std::max(Kind.value_or(Library::Other), classifyLibrary(Folder / File));
      if (Kind)
        return *Kind;
    }
    return Library::Other;
  }

  std::vector<Input> Inputs;
  std::vector<fs::path> Folders;
  std::string_view Pending; ///< A linker's option whose value is its next word.
  size_t End;
};

} // namespace

size_t findPlaceOfRuntime(const Arguments &Given) { return LinkInputs(Given).placeOfRuntime(); }

} // namespace secheap::wrapper
