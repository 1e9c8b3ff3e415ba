#pragma once

#include <optional>
#include <vector>

#include "runtime/host/private_work.h"
#include "runtime/host/run_program.h"
#include "support/image/real_format.h"

namespace secc::runtime {

/// Keeps the values of a run's `output` variables, so that they can be the inputs of another run.
///
/// A private result may hold bits above its type or below its precision, which `decrypt` drops. An
/// input may not, and only the oracle can take them off.
class OutputKeeper {
 public:
  /// Both must outlive the keeper.
  OutputKeeper(const WorkContext& context, PrivateWork& work);

  void print(int64_t site);
  void value(int64_t format, const Cell& cell);

  /// `faults` counts the run's private faults, if it could have any.
  void write(const OpenKeptFile& open, std::optional<Cell> faults);

 private:
  struct Kept {
    const OutputDeclaration* output;
    const OutputDeclaration* type;  ///< The output, or one of its fields.
    port::ValueFormat format;
    mpz_class divisor;  ///< Of a real.
  };

  Cell toInput(const Kept& kept, const Cell& cell, std::optional<Cell>& faults);
  Cell field(const Cell& x, unsigned shift, port::ValueFormat format);
  Cell quotient(Cell x, mpz_class divisor, unsigned bits);

  const WorkContext& context_;
  const CellArithmetic& arithmetic_;
  PrivateWork& work_;
  const OutputDeclaration* current_ = nullptr;
  uint64_t position_ = 0;  ///< In the current output.
  port::Descaler descaler_;
  std::vector<Kept> kept_;
  std::vector<Cell> cells_;
};

/// The bits of a ring in which the outputs can be kept.
unsigned ringToKeep(const Manifest& manifest);

}  // namespace secc::runtime
