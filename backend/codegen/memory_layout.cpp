#include "backend/codegen/memory_layout.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace secc::backend::codegen {
namespace {

constexpr uint64_t kHeapCells = 512;
constexpr uint64_t kMaxZerosInImage = 8192;
constexpr uint64_t kMaxZerosInObject = 2048;
/// What it takes to set a cell outside the image: an instruction and a constant.
constexpr uint64_t kCellsToInitialise = 4;
/// The longest `[n]` that CEAL takes.
constexpr uint64_t kMaxArrayCells = 10000;
constexpr size_t kValuesInLine = 16;

void appendZeros(std::string& text, uint64_t cells) {
  for (; cells > 0; cells -= std::min(cells, kMaxArrayCells)) {
    text += cells == 1 ? " 0" : " [" + std::to_string(std::min(cells, kMaxArrayCells)) + "]";
  }
}

}  // namespace

MemoryLayout::MemoryLayout(const llvm::Module& module, const ir::Recursion& recursion,
                           Assembly& out) {
  for (const llvm::GlobalVariable& global : module.globals()) {
    place(global, ir::initialValuesOf(global), out);
  }
  for (const llvm::Function* function : recursion.functions()) {
    if (recursion.stackCells(*function)) continue;
    for (const llvm::Instruction& instruction : function->getEntryBlock()) {
      if (llvm::isa<llvm::AllocaInst>(instruction)) place(instruction, {}, out);
    }
  }
  out.variable(kMinusTop, Assembly::expression(-Sum::ofAddress("_heap") - cellsOutside_));
}

const Label* MemoryLayout::addressOf(const llvm::Value* object) const {
  const auto found = addresses_.find(object);
  return found != addresses_.end() ? &found->second : nullptr;
}

std::string MemoryLayout::text() const {
  return "\n# Objects. Those that start in the heap may run on past the image's end.\n" + objects_ +
         definitions_ + ". _heap:[" + std::to_string(kHeapCells) + "]\n";
}

void MemoryLayout::place(const llvm::Value& object, const std::vector<ir::InitialValue>& values,
                         Assembly& out) {
  if (object.use_empty()) return;
  const Label name = out.uniqueName("v_" + object.getName().str());
  addresses_[&object] = name;
  const uint64_t cells = ir::cellsOf(object);
  if (ir::holdsPrivateConstants(object)) {
    std::vector<ir::InitialValue> all;  // Zeros are encrypted too.
    for (uint64_t offset = 0; offset < cells; ++offset) all.push_back({offset, 0});
    for (const auto& [offset, value] : values) all[offset].value = value;
    objects_ += "# The private constants. They are in clear here, and encrypted in the image.\n";
    return placeInImage(name, cells, all, "~");
  }
  if (cells <= values.size() * kCellsToInitialise) return placeInImage(name, cells, values);
  if (cells <= kMaxZerosInObject && zerosInImage_ + cells <= kMaxZerosInImage) {
    zerosInImage_ += cells;
    return placeInImage(name, cells, values);
  }
  definitions_ += name + "=_heap+" + std::to_string(cellsOutside_) + "\n";
  cellsOutside_ += cells;
  for (const auto& [offset, value] : values) {
    const CellName cell = Assembly::expression(Sum::ofAddress(name) + offset);
    out.assign(cell, Sum::of(cell) + value);
  }
}

void MemoryLayout::placeInImage(const Label& name, uint64_t cells,
                                const std::vector<ir::InitialValue>& values,
                                const std::string& mark) {
  objects_ += ". " + name + ":";
  uint64_t next = 0;
  size_t written = 0;
  for (const auto& [offset, value] : values) {
    if (++written % kValuesInLine == 0) objects_ += "\n.";
    appendZeros(objects_, offset - next);
    objects_ += " " + mark + Assembly::expression(Sum::ofNumber(value));
    next = offset + 1;
  }
  appendZeros(objects_, cells - next);
  objects_ += '\n';
}

}  // namespace secc::backend::codegen
