// The secheap command's arguments.
#include "Commands.h"
#include "Probes.h"

#include <CLI/CLI.hpp>

#include <iostream>

using namespace secheap::command;

namespace {

void addSettings(CLI::App &Command, Settings &Chosen) {
  Command.add_option("--profile", Chosen.Profile, "fast, default or strict")->type_name("NAME");
  Command
      .add_option("-o,--option", Chosen.Assignments,
                  "Set an option, over SECHEAP_OPTIONS; `secheap options` lists them")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void addJson(CLI::App &Command, bool &Json) {
  Command.add_flag("--json", Json, "Print JSON, for a script");
}

CLI::Option *addLevel(CLI::App &Command, std::string &Level, const std::string &Help) {
  return Command.add_option("--level", Level, Help)
      ->transform(CLI::IsMember({"calls", "writes", "all"}, CLI::ignore_case));
}

int dispatch(int Count, char **Arguments) {
  CLI::App App("SecHeap: heap hardening for C and C++ that can stay on in production.", "secheap");
  App.set_version_flag("--version", "secheap " SECHEAP_VERSION);
  App.require_subcommand(0, 1);
  App.footer("`secheap SUBCOMMAND --help` says more. To begin: secheap selftest");
  Settings Chosen;
  bool Json = false;

  Words Program;
  CLI::App &Run = *App.add_subcommand("run", "Run a program with the runtime preloaded");
  addSettings(Run, Chosen);
  Run.add_option("PROGRAM", Program, "The program and its arguments, best after --")->required();
  Run.footer(
      "The exit status is the program's, or 125 if it cannot be protected, 126 if it cannot be\n"
      "run, and 127 if it is not found.\n\n"
      "Example: secheap run --profile strict -o on_error=log -- ./server --port 80");

  CheckRequest ToCheck;
  CLI::App &Check = *App.add_subcommand("check", "Tell whether a file or a process is protected");
  Check.add_option("FILE|PID", ToCheck.Targets, "Programs, libraries or process ids")->required();
  addLevel(Check, ToCheck.Level, "Also require instrumentation, all of it at least at this level");
  addJson(Check, ToCheck.Json);
  Check.footer(
      "Exits with 0 if all pass, 1 if one is not protected or lets mistakes happen, and 2\n"
      "if one cannot be read.");

  StatsRequest ToShow;
  CLI::App &Stats = *App.add_subcommand("stats", "Show the statistics of running processes");
  Stats.add_option("PID", ToShow.Ids, "Process ids")->required();
  addJson(Stats, ToShow.Json);
  Stats.add_flag("--prometheus", ToShow.Prometheus, "Print metrics in Prometheus's text format")
      ->excludes("--json");
  Stats.footer("It neither stops nor signals a process, and needs the rights of a debugger.\n"
               "Exits with 2 if one cannot be read, or SecHeap does not have its heap.\n\n"
               "Example: secheap stats --prometheus $(pidof nginx)");

  CLI::App &Selftest =
      *App.add_subcommand("selftest", "Make real mistakes, and see which are stopped");
  addSettings(Selftest, Chosen);
  addJson(Selftest, Json);
  Selftest.footer("Exits with 0 if every defence that the options promise holds on this host.");

  ReportRequest ToReport;
  CLI::App &Report = *App.add_subcommand("report", "Group the reports in logs by place");
  Report.add_option("LOG", ToReport.Logs, "Written with log_format=json; - is standard input")
      ->required();
  Report.add_option("--symbols", ToReport.SymbolFolders, "Look here for unstripped or debug files")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
  Report
      .add_option("--suppressions", ToReport.Suppressions, "Add a line for each place to this file")
      ->type_name("FILE");
  Report.add_flag("--fail-on-findings", ToReport.FailsOnFindings,
                  "Exit with 1 if the logs hold a report");
  addJson(Report, ToReport.Json);
  Report.footer(
      "Exits with 2 if a log cannot be read, or has text but no line that can be used.\n\n"
      "Example: secheap report --symbols build/ /var/log/app/secheap.*");

  CLI::App &Options = *App.add_subcommand("options", "List the runtime's options and their values");
  addSettings(Options, Chosen);
  Options.add_option("PROGRAM", Chosen.Program, "Also apply its sections of /etc/secheap.conf");
  addJson(Options, Json);
  Options.footer("A program's own __secheap_default_options may change these.");

  FlagsRequest ToPrint;
  CLI::App &Flags =
      *App.add_subcommand("flags", "Print the flags that build a program with SecHeap");
  Flags.add_flag("--cflags", ToPrint.Compile, "Only those for compiling");
  Flags.add_flag("--libs", ToPrint.Link, "Only those for linking");
  CLI::Option *RuntimeOnly =
      Flags.add_flag("--runtime-only", ToPrint.RuntimeOnly, "No plugins, for any compiler");
  addLevel(Flags, ToPrint.Level, "What the compiler checks")->excludes(RuntimeOnly);
  Flags.add_flag("--strict-fields", ToPrint.StrictFields, "Hold more calls to array members")
      ->excludes(RuntimeOnly);
  Flags.add_option("--clang", ToPrint.Clang, "The major version of clang, if not the default one")
      ->excludes(RuntimeOnly);
  addJson(Flags, ToPrint.Json);
  Flags.footer("Example: clang-22 -O2 app.c $(secheap flags)");

  // The program's arguments are its own, whatever they look like.
  int Ours = Count;
  if (Count > 1 && std::string_view(Arguments[1]) == "run") {
    const Words TakeValues = {"-o", "--option", "--profile"};
    for (Ours = 2;
         Ours < Count && Arguments[Ours][0] == '-' && std::string_view(Arguments[Ours]) != "--";)
      Ours +=
          1 + static_cast<int>(std::count(TakeValues.begin(), TakeValues.end(), Arguments[Ours]));
    Ours = std::min(Ours, Count);
    Program.assign(Arguments + Ours + (Ours < Count && Arguments[Ours][0] == '-'),
                   Arguments + Count);
    Run.get_option("PROGRAM")->required(Program.empty());
  }
  try {
    App.parse(Ours, Arguments);
  } catch (const CLI::ParseError &Failure) {
    if (Failure.get_exit_code() == 0)
      return App.exit(Failure);
    throw Error(std::string(Failure.what()) + "; see --help", Run.parsed() ? Refused : Trouble);
  }

  if (Run.parsed())
    return run(Chosen, Program);
  if (Check.parsed())
    return check(ToCheck);
  if (Stats.parsed())
    return showStats(ToShow);
  if (Selftest.parsed())
    return selftest(Chosen, Json);
  if (Report.parsed())
    return summarize(ToReport);
  if (Options.parsed())
    return listOptions(Chosen, Json);
  if (Flags.parsed())
    return printFlags(ToPrint);
  std::cerr << App.help();
  return Trouble;
}

} // namespace

int main(int Count, char **Arguments) {
  try {
    if (Count == 4 && std::string_view(Arguments[1]) == ProbeArgument)
      return runProbe(Arguments[2], std::string_view(Arguments[3]) == "wrong");
    int Status = dispatch(Count, Arguments);
    if (!std::cout.flush())
      throw Error(withErrno("cannot write the output"));
    return Status;
  } catch (const std::exception &Failure) {
    printError(Failure.what());
    const auto *Ours = dynamic_cast<const Error *>(&Failure);
    return Ours ? Ours->Status : Trouble;
  }
}
