#include "backend/codegen/program_emitter.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include "support/ir/intrinsics.h"

namespace secc::backend::codegen {
namespace {

constexpr size_t kMaxQuotedLength = 100;

}  // namespace

ProgramEmitter::ProgramEmitter(ir::Program& program, const Target& target,
                               const Diagnostics& sources)
    : manifest_(program.manifest),
      assignedNames_(program.assignedNames),
      target_(target),
      sources_(sources),
      recursion_(*program.module),
      layout_(*program.module, recursion_, out_) {
  for (const llvm::Function* function : recursion_.functions()) {
    const std::string slotPrefix = "t" + std::to_string(names_.size()) + "_";
    names_[function] = {out_.uniqueName("f_" + function->getName().str()), slotPrefix};
  }
  for (uint64_t site = 0; site < manifest_.faults.size(); ++site) {
    const auto& [location, message] = manifest_.faults[site];
    if (message == ir::kStackFaultMessage) stackFaults_[location] = site;
  }
}

std::string ProgramEmitter::run() && {
  out_.call(labelOf(*recursion_.functions().front()));
  record(port::Tag::Exit, {Sum{}});
  out_.halt();
  for (llvm::Function* function : recursion_.functions()) {
    quoted_ = {};
    out_.outOfLine(labelOf(*function), [&] { emitFunction(*this, *function); });
  }
  return std::move(out_).finish() + layout_.text();
}

const Label& ProgramEmitter::labelOf(const llvm::Function& function) const {
  return names_.at(&function).label;
}

CellName ProgramEmitter::slotOf(const llvm::Function& function, unsigned slot) {
  return out_.variable(names_.at(&function).slotPrefix + std::to_string(slot));
}

std::string_view ProgramEmitter::variableOf(const llvm::Value& value) const {
  const auto nameOf = [&](const llvm::Value* each) -> std::string_view {
    const auto* operation = llvm::dyn_cast<llvm::Instruction>(each);
    const auto found = operation != nullptr ? assignedNames_.find(ir::locationOf(*operation))
                                            : assignedNames_.end();
    return found != assignedNames_.end() ? std::string_view(found->second) : "";
  };
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value)) {
    for (const llvm::Value* incoming : llvm::reverse(phi->incoming_values())) {
      if (!nameOf(incoming).empty()) return nameOf(incoming);
    }
  }
  // The check and the address of an element stand at the same place as its value.
  const llvm::Type* type = value.getType();
  return type->isIntegerTy(1) || (type->isPointerTy() && !ir::isCipher(type)) ? "" : nameOf(&value);
}

void ProgramEmitter::quote(const llvm::Instruction& instruction) {
  SourceLocation line = ir::locationOf(instruction);
  if (line.line == 0 || (line.line == quoted_.line && line.file == quoted_.file)) return;
  std::string_view text = sources_.sourceLine(line);
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  out_.comment(line.file.substr(line.file.rfind('/') + 1) + ":" + std::to_string(line.line) + ": " +
               std::string(text.substr(0, kMaxQuotedLength)));
  quoted_ = std::move(line);
}

void ProgramEmitter::select(const Selection& selection) {
  manifest_.protection = target_.embeddedG ? Protection::Embedded : Protection::Oracle;
  emitSelection(out_, target_, selection);
}

void ProgramEmitter::record(port::Tag tag, std::initializer_list<Sum> items) {
  out_.write(Sum::ofNumber(static_cast<int64_t>(tag)));
  for (const Sum& item : items) out_.write(item);
}

Label ProgramEmitter::faultLabel(uint64_t site) {
  Label label = "_fault_" + std::to_string(site);
  out_.outOfLine(label, [&] {
    record(port::Tag::Fault, {Sum::ofNumber(site)});
    out_.halt();
  });
  return label;
}

Label ProgramEmitter::stackFaultLabel(const llvm::Instruction& call) {
  const auto [entry, isNew] =
      stackFaults_.try_emplace(ir::locationOf(call), manifest_.faults.size());
  if (isNew) manifest_.faults.push_back({entry->first, ir::kStackFaultMessage});
  return faultLabel(entry->second);
}

}  // namespace secc::backend::codegen
