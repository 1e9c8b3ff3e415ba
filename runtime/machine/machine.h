#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/formats/image.h"

namespace secc::runtime {

/// The outside world of a machine. What these throw passes through `Machine::run`.
class Port {
 public:
  virtual ~Port() = default;
  /// The next item, which must be invertible (`Modulus::parse` checks that).
  virtual Value read() = 0;
  virtual void write(const Value& value) = 0;
  /// The instruction whose A and B are both -1.
  virtual void echo() = 0;
};

/// A subtraction is open if both operands had s = 0, secure if neither had, and otherwise mixed.
struct InstructionCounts {
  uint64_t open = 0;
  uint64_t secure = 0;
  uint64_t mixed = 0;
  uint64_t io = 0;

  uint64_t total() const { return open + secure + mixed + io; }
  bool operator==(const InstructionCounts&) const = default;
};

/// The most cells that memory can grow to with `MachineOptions::growMemory`.
inline constexpr uint64_t kMaxMemoryCells = uint64_t{1} << 28;

struct MachineOptions {
  /// A run that needs more steps throws `RunError`.
  std::optional<uint64_t> maxSteps;
  /// Whether the open addresses that the image leaves out hold zeros, instead of being absent.
  bool growMemory = false;
  /// Addresses at which to count the steps that begin there.
  std::vector<Value> watch;
  /// Called before each step with its address and its A and B.
  std::function<void(const Value& address, const Value& a, const Value& b)> trace;
  /// Called, only while there is a trace, with each open difference that decides a jump.
  std::function<void(const mpz_class&)> traceTest;
  /// Called now and then on the running thread, at most 50 times a second.
  std::function<void(uint64_t steps)> progress;
  /// Once it is true, the run soon throws `RunError`.
  const std::atomic<bool>* cancel = nullptr;
};

/// The Cryptoleq machine, on one thread. It executes every instruction and knows no secret.
class Machine {
 public:
  /// Copies the cells of `image`, which may then go.
  explicit Machine(const Image& image, MachineOptions options = {});
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Runs until the program halts. A machine fault throws `RunError`, naming the instruction.
  void run(Port& port);

  /// These also hold after `run` has thrown.
  InstructionCounts counts() const;
  /// One count for each of `MachineOptions::watch`.
  std::vector<uint64_t> passCounts() const;
  /// The content of a cell, or nothing if there is none at `address`.
  std::optional<Value> cell(const Value& address);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace secc::runtime
