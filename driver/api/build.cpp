#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/assembler/assembler.h"
#include "driver/api/steps.h"
#include "stdlib/library.h"
#include "support/wording.h"

namespace secc::api {
namespace {

/// In the order of the text: each label, with its `FILE:LINE` or with nothing.
using SourceLabels = std::vector<std::pair<std::string, std::string>>;

/// `FILE:LINE` of a line `# FILE:LINE: TEXT`, or nothing.
std::string_view placeIn(std::string_view line) {
  if (!line.starts_with("# ")) return {};
  const std::string_view place = line.substr(2, line.find(": ") - 2);
  const size_t colon = place.find_last_not_of("0123456789");
  return colon < place.size() - 1 && place[colon] == ':' ? place : std::string_view();
}

/// Puts a label on each comment of `ceal` that quotes a source line, and on the last instruction
/// before the next empty line, where a routine ends. All lines keep their numbers.
SourceLabels labelSourceLines(std::string& ceal) {
  SourceLabels labels;
  std::string text;
  for (std::string_view rest = ceal; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view place = placeIn(line);
    const bool endsRoutine = line.starts_with(' ') && rest.starts_with('\n') && !labels.empty() &&
                             !labels.back().second.empty();
    if (!place.empty() || endsRoutine) {
      labels.emplace_back("_source_" + std::to_string(labels.size()), place);
      text.append(labels.back().first).append(": ");
    }
    text += line;
  }
  ceal = std::move(text);
  return labels;
}

/// With an embedded G it changes the manifest's protection.
std::string toCeal(Program& program, const backend::Target& target) {
  if (target.embeddedG) checkEmbeddable(program);
  std::string text;
  onLargeStack([&] { text = backend::emitCeal(program.code, target, program.sources); });
  return text;
}

/// Completes the manifest, and fills `sourceMap` if there is one.
assembler::Assembly assemble(Source ceal, assembler::Options options, Manifest& manifest,
                             runtime::SourceMap* sourceMap) {
  const SourceLabels labels = sourceMap != nullptr ? labelSourceLines(ceal.text) : SourceLabels();
  options.wantedSymbols = {kGCallCounterLabel, kSignTestCounterLabel};
  for (const auto& [label, place] : labels) options.wantedSymbols.push_back(label);
  assembler::Assembly assembly = assembler::assemble(ceal.text, ceal.file, options);
  const auto addressOf = [&](const std::string& label) {
    if (!assembly.symbols.contains(label))
      throw InputError(ceal.file + " lacks the label `" + label + "`");
    return static_cast<uint64_t>(assembly.symbols.at(label).small());
  };
  for (const auto& [label, place] : labels) {
    if (assembly.symbols.contains(label)) (*sourceMap)[addressOf(label)] = place;
  }
  if (manifest.protection == Protection::Embedded) {
    manifest.gCallCounter = addressOf(kGCallCounterLabel);
    manifest.signTestCounter = addressOf(kSignTestCounterLabel);
  }
  return assembly;
}

/// The manifest goes first, in comments.
std::string toEditableCeal(Program& program, const backend::Target& target) {
  const std::string code = toCeal(program, target);
  std::string text;
  for (const std::string& line : runtime::manifestLines(program.code.manifest))
    text.append(line) += '\n';
  return text + code;
}

Built buildFor(Program& program, const backend::Target& target, BuildFormat format) {
  const Manifest& manifest = program.code.manifest;
  std::string text = format == BuildFormat::Ceal
                         ? toEditableCeal(program, target)
                         : runtime::writeProgramFile(toImage(program, target), manifest);
  return {std::move(text), manifest.protection == Protection::Embedded};
}

}  // namespace

backend::Target targetOf(const runtime::PublicKey& key) {
  return {key.modulus(), std::nullopt};
}

backend::Target targetOf(const runtime::PrivateKey& key) {
  return {key.publicKey().modulus(), backend::EmbeddedG{key.signExponent(), key.encryptZero()}};
}

runtime::Image toImage(Program& program, const backend::Target& target, bool isRehearsal,
                       runtime::SourceMap* sourceMap) {
  Source ceal{"the compiled program", toCeal(program, target)};
  assembler::Options options;
  options.isRehearsal = isRehearsal;
  try {
    return assemble(std::move(ceal), std::move(options), program.code.manifest, sourceMap).image;
  } catch (const assembler::LimitError&) {
    throw;
  } catch (const InputError& error) {
    // We wrote this text, so its size is all that can be the user's doing.
    throw InternalError(error.what());
  }
}

Built buildFromCeal(const Source& ceal, const std::optional<runtime::PublicKey>& key,
                    Observer& observer) {
  Manifest manifest = runtime::readManifest(ceal.text, ceal.file);
  // An edit may widen a value, add a private fault, or let an open input steer private work.
  manifest.ringBits = Manifest().ringBits;
  manifest.hasPrivateFaults = true;
  const auto open = std::ranges::find_if(manifest.inputs, &InputDeclaration::hasOpenValues);
  if (open != manifest.inputs.end() && !manifest.steering) manifest.steering = {open->name, {}};
  assembler::Options options;
  options.includeFiles = true;
  options.warn = [&](const std::string& message) { observer.warn(message); };
  runtime::ProgramFile program{ceal.file, {}, {}, {}};
  assembler::Assembly assembly = assemble(ceal, std::move(options), manifest, &program.sourceMap);
  program.image = std::move(assembly.image);
  const mpz_class modulus = keyOf(program, observer).modulus();
  if (key && key->modulus() != modulus)
    throw InputError(ceal.file + " was made for another key, which its `.pragma N` states");
  return {runtime::writeProgramFile(std::move(program.image), manifest, program.sourceMap),
          assembly.holdsKey || manifest.protection == Protection::Embedded};
}

void checkEmbeddable(const Program& program) {
  if (const std::optional<SourceLocation>& draw = program.code.firstDraw) {
    throw InputError(placeOf(draw->file, draw->line) +
                     ": a private random number needs the oracle's randomness, and with --g "
                     "embedded the host would know it; use --g oracle");
  }
  if (program.level < 3) return;
  throw InputError("-O3 needs the oracle's product and split, so --g embedded takes -O0 or -O2");
}

Built build(Program& program, const runtime::PublicKey& key, BuildFormat format,
            Observer& observer) {
  warnIfShort(key.bits(), observer);
  return buildFor(program, targetOf(key), format);
}

Built build(Program& program, const runtime::PrivateKey& key, BuildFormat format,
            Observer& observer) {
  warnIfShort(key.publicKey().bits(), observer);
  return buildFor(program, targetOf(key), format);
}

}  // namespace secc::api
