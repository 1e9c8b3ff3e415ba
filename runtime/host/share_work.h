#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "runtime/crypto/seed_stream.h"
#include "runtime/host/private_work.h"
#include "runtime/host/product_groups.h"
#include "runtime/host/rehearsal.h"
#include "runtime/machine/tape.h"
#include "runtime/oracle/host_shares.h"

namespace secc::runtime {

/// Private work on cells that are shares.
class ShareWork final : public PrivateWork {
 public:
  /// If `forecast` is given, the work keeps its schedule and its counts, but computes, asks and
  /// delivers nothing, and adds there what it would take.
  ShareWork(WorkContext context, unsigned ringBits, Forecast* forecast = nullptr);

  Tape& tape() { return tape_; }

  Cells cells() const override { return Cells::Shares; }
  void watch(std::vector<Cell>& cells) override { tape_.watch(cells); }

  Cell admit(mpz_class ciphertext, unsigned bits) override;
  void beginSealed(const mpz_class& seed, uint64_t position) override;
  Cell unseal(const Bits256& sealed, unsigned bits, bool isSigned) override;

  void select(std::span<const BoundedCell> operands, size_t positiveCount,
              std::vector<Cell>& answers) override;
  void selectNonZero(std::span<const BoundedCell> operands, const CellArithmetic& arithmetic,
                     std::vector<Cell>& answers) override;
  void split(const BoundedCell& x, std::span<const port::Field> fields,
             std::vector<Cell>& answers) override;
  Cell multiply(const BoundedCell& left, const BoundedCell& right) override;
  Cell scale(const BoundedCell& x, const Cell& factor, int width) override;
  Cell lift(const Cell& open) override;
  Cell random(unsigned bits) override;

  Cell ifAny(const Cell& count, const Cell& value) override;
  void beginFile(RecordSink& sink) override;
  void deliver(Record record) override;
  void deliver(Record record, const Cell& value, unsigned bits) override;
  void deliverAsInput(const Cell& value, unsigned bits) override;

  void settle() override;

  /// Settles, and gives up all slots. `unsealed`, which came from `unseal` and `random` since the
  /// last call, become fresh ciphertexts in the same round trip.
  std::vector<mpz_class> toCiphertexts(std::span<const Cell> unsealed);

 private:
  /// The requests of one round trip.
  struct Requests {
    std::vector<Group> groups;
    std::vector<Product> products;
    RequestCounts counts;
  };

  /// The records that wait for one sink. An item of bits that is marked as a ciphertext is still to
  /// be filled from `sealed`.
  struct File {
    RecordSink* sink;
    bool hasSeed = false;
    mpz_class seed{};
    std::vector<Record> records{};
    std::vector<Seal> seals{};
    BitString sealed{};
  };

  unsigned ringBits() { return tape_.shares().ringBits(); }
  Requests& requestsIn(uint32_t round);
  /// The rows of `job_` in a round.
  std::vector<uint32_t>& rowsIn(uint32_t round);
  void describe(Circuit circuit, bool isSigned, std::array<uint32_t, 2> values);
  /// These two count nothing, and return their round. The first takes the job as described.
  uint32_t addSelection(std::span<const BoundedCell> operands, std::vector<Cell>& answers);
  uint32_t addSplit(const BoundedCell& x, std::span<const port::Field> fields,
                    std::vector<Cell>& answers);
  Cell addProduct(const Cell& a, const Cell& b, std::array<unsigned, 2> bits, Product::Kind kind);
  Cell load(uint32_t seed, uint64_t position, const Bits256& own, unsigned bits, bool isSigned);
  void addSeal(const Cell& value, unsigned bits);

  HostShares& host();
  void makeRoom(Memory& memory);
  void compact(Memory* memory);
  void workOff(const std::function<void()>& inFirstTrip);
  bool runRound(uint32_t round);
  bool sealFiles();
  void deliverFiles();

  WorkContext context_;
  Forecast* forecast_;
  Tape tape_;
  std::optional<HostShares> host_;
  ProductGroups productGroups_;
  Job job_;  ///< Of the request at hand.
  std::vector<Requests> requests_;

  std::map<mpz_class, uint32_t> seedNumbers_;
  std::vector<mpz_class> newSeeds_;
  uint32_t seed_ = 0;
  uint64_t position_ = 0;
  std::vector<Load> loads_;
  std::optional<SeedStream> random_;
  std::vector<Operand> imports_;
  std::vector<uint32_t> importSlots_;

  std::deque<File> files_;
  uint32_t sealRound_ = 0;
};

}  // namespace secc::runtime
