#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/statistics.h"
#include "runtime/data/json_output.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

namespace fs = std::filesystem;

/// One program, with the options that are its own.
struct Subject {
  std::string name;
  Options options;
  std::vector<api::Source> sources;
};

/// Shows progress, and errors in the program. Short keys are the point here, so they draw no
/// warning.
class QuietConsole final : public Console {
 public:
  void diagnose(const Diagnostics& diagnostics) override {
    if (diagnostics.hasErrors()) Console::diagnose(diagnostics);
  }
  void warn(const std::string& /*message*/) override {}
  void inform(const std::string& /*message*/) override {}
};

void addSources(const std::string& path, std::vector<std::string>& sources) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return sources.push_back(path);
  std::set<std::string> found;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".c" || entry->path().extension() == ".sc")
      found.insert(entry->path());
  }
  if (found.empty())
    throw InputError("the folder " + path + " has no .c or .sc files that can be read");
  sources.insert(sources.end(), found.begin(), found.end());
}

Subject subjectOf(const std::string& argument, const Options& options) {
  Subject subject{"", options, {}};
  std::vector<std::string>& paths = subject.options.sources;
  paths.clear();
  std::istringstream parts(argument);
  for (std::string part; std::getline(parts, part, ',');) {
    addSources(part, paths);
    const fs::path path = (fs::absolute(part) / "").lexically_normal().parent_path();
    if (subject.name.empty()) subject.name = path.stem();
  }
  subject.sources = api::loadSources(paths);
  if (paths.empty()) throw InputError("a program needs a source file");
  const fs::path beside = fs::path(paths.front()).replace_extension(".json");
  if (std::error_code error;
      options.data.inputs.empty() && options.data.sets.empty() && fs::exists(beside, error))
    subject.options.data.inputs = {beside};
  return subject;
}

/// A name of `--private` is for the programs that spell it, if any does.
void sharePrivateNames(std::vector<Subject>& subjects, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto spells = [&](const Subject& subject) {
      return std::ranges::any_of(subject.sources, [&](const api::Source& source) {
        std::string words = source.text;
        std::ranges::replace_if(
            words, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; },
            ' ');
        return words.find(' ' + name + ' ') != std::string::npos;
      });
    };
    if (std::ranges::none_of(subjects, spells)) continue;
    for (Subject& subject : subjects) {
      if (!spells(subject)) std::erase(subject.options.compile.privateNames, name);
    }
  }
}

bool agree(const runtime::Outcome& a, const runtime::Outcome& b) {
  return !a.fault && a.exitStatus == b.exitStatus && a.errorOutput == b.errorOutput &&
         runtime::resultsToJson(a) == runtime::resultsToJson(b);
}

/// Nothing if the program fails, which is reported.
std::optional<Series> measure(const Subject& subject) {
  const Options& options = subject.options;
  api::RunOptions run{options.compile,
                      api::RunMode::Plain,
                      std::nullopt,
                      api::kDefaultKeyBits,
                      options.embedG,
                      options.cells,
                      {options.maxSteps, nullptr}};
  Console console;
  const runtime::Outcome wanted = api::run(subject.sources, dataOf(options), run, console).outcome;
  if (wanted.fault || wanted.exitStatus != 0) {
    reportOutcome({"", wanted.fault, wanted.exitStatus});
    return std::nullopt;
  }
  Series series{subject.name, {}};
  run.mode = api::RunMode::Encrypted;
  for (const unsigned bits : std::set(options.keySizes.begin(), options.keySizes.end())) {
    const std::string title = subject.name + ", " + std::to_string(bits) + " bits: ";
    run.keyBits = bits;
    try {
      QuietConsole quiet;
      const api::RunReport report = api::run(subject.sources, dataOf(options), run, quiet);
      if (!agree(report.outcome, wanted)) {
        reportError(title + "the result differs from that of --plain");
        return std::nullopt;
      }
      const api::Statistics& measured = series.runs.emplace_back(report.statistics);
      say(title + counted(measured.counts.gCalls, "G call") + " in " +
          formatDuration(measured.seconds.execute) + "\n");
    } catch (const api::KeyTooShort& refusal) {
      warn(title + "left out, since " + refusal.what());
    }
  }
  return series;
}

}  // namespace

ExitStatus benchCommand(const Options& options) {
  std::vector<Subject> subjects;
  for (const std::string& argument : options.sources)
    subjects.push_back(subjectOf(argument, options));
  sharePrivateNames(subjects, options.compile.privateNames);
  fs::path name = options.output;
  if (name.extension() == ".csv" || name.extension() == ".svg") name.replace_extension();
  for (Subject& subject : subjects) {
    subject.options.output = name.string() + ".csv";
    subject.options.stats = name.string() + ".svg";
    checkOutputs(subject.options);
  }
  OutputFile table(name.string() + ".csv");
  OutputFile chart(name.string() + ".svg");
  std::vector<Series> study;
  ExitStatus status = ExitStatus::Success;
  for (const Subject& subject : subjects) {
    std::optional<Series> series = measure(subject);
    if (!series) {
      reportError(subject.name + " is left out");
      status = ExitStatus::Fault;
    } else if (!series->runs.empty()) {
      study.push_back(std::move(*series));
    }
  }
  if (study.empty() && status == ExitStatus::Success)
    throw InputError("no program ran; give a longer key with --bits");
  if (study.empty()) return status;
  table.write(studyToCsv(study));
  chart.write(studyToSvg(study));
  OutputFile::commitTogether(std::vector{&table, &chart});
  return status;
}

}  // namespace secc::driver
