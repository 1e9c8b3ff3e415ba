#include "runtime/host/result_writer.h"

#include <utility>

namespace secc::runtime {

using port::Tag;

ResultWriter::ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key)
    : writer_(std::move(writer)), manifest_(manifest), key_(std::move(key)) {}

Outcome ResultWriter::finish() {
  flush();
  writer_.finish();
  return ending_;
}

void ResultWriter::process(std::vector<Record> records) {
  restoreNumbers(records, key_.rerandomise(takeCiphertexts(records)));
  for (const Record& record : records) {
    writer_.write(record);
    if (record.tag == Tag::PrivateFault) mayHidePrivateFault_ = true;
    if (record.tag == Tag::Fault) ending_.fault = faultSiteOf(manifest_, record.operand);
    if (record.tag == Tag::Exit) ending_.exitStatus = record.operand;
  }
}

}  // namespace secc::runtime
