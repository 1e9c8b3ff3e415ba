#include "driver/api/editor.h"

#include <algorithm>
#include <utility>

#include "driver/api/steps.h"
#include "runtime/formats/declaration.h"

namespace secc::api {
namespace {

struct DiagnosticsKeeper final : Observer {
  void diagnose(const Diagnostics& diagnostics) override { kept = diagnostics; }
  Diagnostics kept;
};

std::vector<Source> sourcesOf(const Draft& draft) {
  std::vector<Source> sources;
  for (const std::string& path : draft.paths) {
    const auto text = draft.unsaved.find(editorName(path));
    sources.push_back(text != draft.unsaved.end() ? Source{path, text->second}
                                                  : loadSources({path}).front());
  }
  return sources;
}

Diagnostics diagnosticsOf(const Draft& draft, const MiddleEnd& middleEnd,
                          frontend::EditorView& view) {
  DiagnosticsKeeper keeper;
  try {
    translate(sourcesOf(draft), draft.options, false, middleEnd, keeper, &view);
  } catch (const ProgramRefused&) {
    ensure(keeper.kept.hasErrors(), "a refusal has a reason");
  }
  return std::move(keeper.kept);
}

std::optional<middle::Question> questionOn(const frontend::Mention& mention) {
  using Kind = frontend::Mention::Kind;
  using About = middle::Question::About;
  if (mention.kind == Kind::Other) return std::nullopt;
  const About about = mention.kind == Kind::Variable ? About::Variable
                      : mention.kind == Kind::Field  ? About::Field
                                                     : About::Call;
  return middle::Question{about, mention.name, mention.expression, mention.definition};
}

/// `cost` itself gives zeros to the private inputs. Tells whether there was any other.
bool giveZerosToOpenInputs(runtime::Inputs& inputs) {
  bool hasAny = false;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const InputDeclaration& input = inputs.declaration(index);
    if (!input.hasOpenValues() || runtime::hasUnstatedLength(input)) continue;
    runtime::checkValueCount(input, runtime::valueCount(input));
    inputs.give(index, {"zeros", std::vector<port::Number>(runtime::valueCount(input))});
    hasAny = true;
  }
  return hasAny;
}

}  // namespace

unsigned endOfToken(std::string_view line, unsigned column) {
  if (column == 0 || column > line.size()) return column;
  return column + static_cast<unsigned>(frontend::tokenLength(line.substr(column - 1)));
}

Review review(const Draft& draft) {
  frontend::EditorView view{draft.unsaved};
  Diagnostics diagnostics = diagnosticsOf(draft, middle::checkSecrecy, view);
  return {std::move(diagnostics), std::move(view.includes)};
}

std::optional<Meaning> meaningAt(const Draft& draft, const SourceLocation& cursor) {
  frontend::EditorView view{draft.unsaved, {editorName(cursor.file), cursor.line, cursor.column}};
  std::vector<middle::Verdict> verdicts;
  const auto judge = [&](ir::Program& program, const middle::Options& options, Diagnostics&) {
    if (const auto question = view.mention ? questionOn(*view.mention) : std::nullopt) {
      verdicts = middle::judge(program, options, *question);
    }
  };
  Diagnostics sources = diagnosticsOf(draft, judge, view);
  if (!view.mention) return std::nullopt;
  const frontend::Mention& mention = *view.mention;
  return Meaning{mention.name,       mention.type,        mention.place,
                 mention.definition, std::move(verdicts), std::move(sources)};
}

DraftCost costOfDraft(const Draft& draft, uint64_t maxSteps) {
  frontend::EditorView view{draft.unsaved};
  CompileOptions options = draft.options;
  options.level = std::min(options.level, 2U);
  Observer silent;
  DraftCost result;
  const auto fill = [&](runtime::Inputs& inputs) {
    result.takesOpenInputsAsZero = giveZerosToOpenInputs(inputs);
  };
  try {
    Program program =
        translate(sourcesOf(draft), options, true, middle::lowerProgram, silent, &view);
    // An embedded G has the same calls, and no round trips to count.
    result.lines = cost(program, fill, {.embedG = true, .maxSteps = maxSteps}, silent).lines;
  } catch (const InternalError&) {
    throw;
  } catch (const Error&) {
    return {};
  }
  return result;
}

}  // namespace secc::api
