#include "runtime/machine/machine.h"

#include <utility>

#include "runtime/machine/cell_arithmetic.h"
#include "runtime/machine/processor.h"

namespace secc::runtime {
namespace {

class ValuePort final : public CellPort {
 public:
  ValuePort(Port& port, const CellArithmetic& arithmetic) : port_(port), arithmetic_(arithmetic) {}

  Cell read() override { return arithmetic_.fromValue(port_.read()); }
  void write(const Cell& cell) override { port_.write(arithmetic_.toValue(cell)); }
  void echo() override { port_.echo(); }

 private:
  Port& port_;
  const CellArithmetic& arithmetic_;
};

}  // namespace

struct Machine::State {
  State(const Image& image, MachineOptions options)
      : arithmetic(image.header.modulus), processor(image, arithmetic, std::move(options)) {}

  CellArithmetic arithmetic;
  Processor processor;
};

Machine::Machine(const Image& image, MachineOptions options)
    : state_(std::make_unique<State>(image, std::move(options))) {}

Machine::~Machine() = default;

void Machine::run(Port& port) {
  ValuePort cellPort(port, state_->arithmetic);
  state_->processor.run(cellPort);
}

InstructionCounts Machine::counts() const {
  return state_->processor.counts();
}

std::vector<uint64_t> Machine::passCounts() const {
  return state_->processor.passCounts();
}

std::optional<Value> Machine::cell(const Value& address) {
  const Cell found = state_->processor.memory().find(state_->arithmetic.fromValue(address));
  if (found.isAbsent()) return {};
  return state_->arithmetic.toValue(found);
}

}  // namespace secc::runtime
