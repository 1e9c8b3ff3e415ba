#include "backend/codegen/emit_ceal.h"

#include "backend/codegen/program_emitter.h"
#include "support/ir/fresh_pages.h"
#include "support/ir/heap.h"

namespace secc::backend {
namespace {

std::string heading(const Target& target) {
  return "# Made by secc.\n.pragma N=" + target.modulus.get_str() + "\n\n";
}

}  // namespace

std::string emitCeal(ir::Program& program, const Target& target, const Diagnostics& sources) {
  ir::useFreshPages();
  ir::expandHeap(*program.module);
  ir::expandPrivateConstants(*program.module, program.privateConstants);
  ir::expandConstantExpressions(*program.module);
  return heading(target) + codegen::ProgramEmitter(program, target, sources).run();
}

std::string emitGBenchmark(const Target& target, unsigned count) {
  using codegen::Sum;
  codegen::Assembly out;
  const codegen::CellName x = out.variable("x");
  const codegen::CellName y = out.variable("y");
  const codegen::CellName answer = out.variable("answer");
  out.read(x);
  out.read(y);
  out.label("again");
  codegen::emitSelection(out, target, {Sum::of(x), {Sum::of(y)}, 1, {answer}, {{}, {}}});
  out.subtractAndJump(1, out.variable("left", std::to_string(count)), "done");
  out.jump("again");
  out.label("done");
  out.write(Sum::of(answer));
  out.halt();
  return heading(target) + std::move(out).finish();
}

}  // namespace secc::backend
