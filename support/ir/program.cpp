#include "support/ir/program.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace secc::ir {

Program::Program()
    : context(std::make_unique<llvm::LLVMContext>()),
      module(std::make_unique<llvm::Module>("program", *context)) {}

Program::Program(Program&&) noexcept = default;
Program::~Program() = default;

Program& Program::operator=(Program&& other) noexcept {
  if (this == &other) return *this;
  // Member by member, the old context would go before the module that it owns.
  std::destroy_at(this);
  std::construct_at(this, std::move(other));
  return *this;
}

std::string toText(const Program& program) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  program.module->print(stream, nullptr);
  return text;
}

SourceLocation locationOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (location == nullptr) return {};
  return {location->getFilename().str(), location->getLine(), location->getColumn()};
}

}  // namespace secc::ir
