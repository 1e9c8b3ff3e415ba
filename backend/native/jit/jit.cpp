#include "backend/native/jit/jit.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace secc::backend {
namespace {

namespace orc = llvm::orc;

/// Past this size, optimising the machine code takes longer than most runs.
constexpr unsigned kMostInstructionsToOptimise = 20'000;

/// Keeps the first failure, which is the cause of the others.
void report(JitRequest& request, llvm::Error error) {
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase& cause) {
    if (!request.failure.empty()) return;
    request.failure = cause.message();
    request.lacksMemory =
        cause.isA<llvm::ECError>() && cause.convertToErrorCode() == std::errc::not_enough_memory;
  });
}

llvm::Error compile(JitRequest& request) {
  auto context = std::make_unique<llvm::LLVMContext>();
  llvm::SMDiagnostic problem;
  auto module = llvm::parseAssemblyString(request.module, problem, *context);
  if (module == nullptr) return llvm::createStringError(problem.getMessage());

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto target = orc::JITTargetMachineBuilder::detectHost();
  if (!target) return target.takeError();
  const bool isLarge = module->getInstructionCount() > kMostInstructionsToOptimise;
  target->setCodeGenOptLevel(isLarge ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
  auto made = orc::LLJITBuilder()
                  .setJITTargetMachineBuilder(std::move(*target))
                  .setPlatformSetUp(orc::setUpInactivePlatform)
                  .create();
  if (!made) return made.takeError();
  const std::shared_ptr<orc::LLJIT> jit = std::move(*made);
  request.code = jit;
  jit->getExecutionSession().setErrorReporter(std::bind_front(report, std::ref(request)));
  orc::SymbolMap symbols;
  for (const auto& [name, address] : request.externals) {
    symbols[jit->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                           llvm::JITSymbolFlags::Callable};
  }
  if (auto error = jit->getMainJITDylib().define(orc::absoluteSymbols(symbols))) return error;
  if (auto error = jit->addIRModule({std::move(module), std::move(context)})) return error;
  auto entry = jit->lookup(request.entryName);
  if (entry) request.entry = entry->toPtr<void()>();
  return entry.takeError();
}

}  // namespace

void seccJit(JitRequest& request) {
  report(request, compile(request));
}

}  // namespace secc::backend
