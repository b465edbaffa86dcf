#include "Settings.h"

#include "Error.h"
#include "Terminal.h"
#include "options/host_file.h"
#include "options/scanner.h"

#include <cstdlib>
#include <filesystem>

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace secheap::command {
namespace {

std::string trimmed(const std::string &Whole) {
  constexpr char Blanks[] = " \t\r\n";
  size_t First = Whole.find_first_not_of(Blanks);
  return First == std::string::npos
             ? ""
             : Whole.substr(First, Whole.find_last_not_of(Blanks) - First + 1);
}

/// The first thing that the runtime would warn of, or nothing.
std::string objectionTo(const std::string &Setting) {
  std::string First;
  checkOptions(
      textOf(Setting),
      [](Text Line, void *Found) {
        if (auto &Kept = *static_cast<std::string *>(Found); Kept.empty())
          Kept.assign(Line.data, Line.size);
      },
      &First);
  return First;
}

/// Several settings may be joined as in SECHEAP_OPTIONS. What is not that is one, whose value may
/// hold separators.
std::string asSetting(const std::string &Typed) {
  std::string Objection = objectionTo(Typed);
  if (Objection.empty())
    return Typed;
  size_t Equals = Typed.find('=');
  if (Equals != std::string::npos) {
    std::string Value = trimmed(Typed.substr(Equals + 1));
    char Quote = Value.find('"') == std::string::npos ? '"' : '\'';
    std::string Quoted = trimmed(Typed.substr(0, Equals)) + '=' + Quote + Value + Quote;
    if (objectionTo(Quoted).empty())
      return Quoted;
  }
  throw Error(Objection);
}

/// Whether the kernel would raise its privileges if this user ran it.
bool gainsPrivileges(const std::string &Path) {
  struct stat Facts = {};
  if (stat(Path.c_str(), &Facts) != 0)
    return false;
  return ((Facts.st_mode & S_ISUID) && Facts.st_uid != getuid()) ||
         ((Facts.st_mode & S_ISGID) && (Facts.st_mode & S_IXGRP) && Facts.st_gid != getgid()) ||
         (getuid() != 0 && getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0);
}

/// The runtime compares real paths, and does not resolve those of the file.
void warnOfLinks(const HostOptions &Host) {
  HostScanner Scanner(Host);
  while (const HostLine *Line = Scanner.next()) {
    if (Line->kind != HostLine::Section || !Line->text.startsWith("/"))
      continue;
    const std::string Written = stringOf(Line->text);
    std::error_code Missing;
    const std::string Real = std::filesystem::canonical(Written, Missing);
    if (!Missing && !HostOptions{{}, textOf(Real)}.isNamedBy(Line->text))
      warn(kHostFilePath + (':' + std::to_string(Line->number)) +
           ": this section matches no program; write the real path, " + Real);
  }
}

} // namespace

std::string Settings::text() const {
  const char *Inherited = std::getenv("SECHEAP_OPTIONS");
  std::string Whole = Inherited ? Inherited : "";
  Words Added = Assignments;
  if (!Profile.empty())
    Added.insert(Added.begin(), "profile=" + Profile);
  for (const std::string &Typed : Added)
    Whole += (Whole.empty() ? "" : ":") + asSetting(Typed);
  return Whole;
}

Options parse(const std::string &Whole, bool Quietly) {
  return parseFor(std::filesystem::read_symlink("/proc/self/exe"), Whole, Quietly);
}

Options parseFor(const std::string &Path, const std::string &Whole, bool Quietly) {
  HostFile Host;
  Host.open(gainsPrivileges(Path));
  Host.contents.program = textOf(Path);
  Options Parsed;
  LineSink Warn = [](Text Line, void *) { warn(stringOf(Line)); };
  if (!Quietly) {
    Host.check(Warn, nullptr);
    warnOfLinks(Host.contents);
  }
  parseOptions(Parsed, "", Host.contents.isPrivileged ? "" : textOf(Whole),
               Quietly ? nullptr : Warn, nullptr, "", Host.contents);
  Host.close();
  return Parsed;
}

} // namespace secheap::command
