#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/client/transcript.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/enc_file.h"
#include "runtime/host/run_program.h"

/// Where the records of an encrypted run go: to the key holder's screen, or to a file.
namespace secc::runtime {

/// Gathers records, so that the work on their ciphertexts can use all cores.
class RecordBatcher : public RecordSink {
 public:
  void print(uint64_t site) final;
  void value(const port::ValueFormat& format, const PortItem& item) final;
  void fault(uint64_t site) final;
  void privateFault(uint64_t site, const mpz_class& ciphertext) final;
  void exit(int64_t status) final;

  void add(Record record);
  /// Deals with the records so far.
  void flush();

 protected:
  virtual void process(std::vector<Record> records) = 0;

 private:
  std::vector<Record> records_;
};

/// Decrypts records into an outcome.
class ResultDecrypter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the decrypter.
  ResultDecrypter(const Manifest& manifest, PrivateKey key);

  /// Whether a flushed record was a fault or the exit.
  bool hasEnded() const { return transcript_.hasEnded(); }
  Outcome takeOutcome();
  std::chrono::duration<double> timeSpent() const { return timeSpent_; }

 private:
  void process(std::vector<Record> records) override;
  void addValue(port::ValueFormat format, const mpz_class& plaintext);

  PrivateKey key_;
  Transcript transcript_;
  std::chrono::duration<double> timeSpent_{};
};

/// Writes records to a `.enc` file. Every private value in it is really encrypted, and none is
/// related to another by the squared seed of an embedded G.
class ResultWriter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the writer.
  ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key);

  /// Ends the file. The outcome is what the host may know: an open fault, or the exit status.
  Outcome finish();
  /// Whether only the key holder can tell if there was a fault before the end.
  bool mayHidePrivateFault() const { return mayHidePrivateFault_; }

 private:
  void process(std::vector<Record> records) override;

  EncWriter writer_;
  PublicKey key_;
  bool rerandomisesAll_;
  Transcript ending_;
  bool mayHidePrivateFault_ = false;
};

}  // namespace secc::runtime
