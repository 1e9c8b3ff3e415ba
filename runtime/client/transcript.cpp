#include "runtime/client/transcript.h"

#include <utility>

#include "runtime/formats/declaration.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

[[noreturn]] void refuseResults() {
  throw InputError("the results do not match the program's manifest");
}

}  // namespace

void Transcript::print(uint64_t site) {
  if (hasEnded_) return;
  finishPrint();
  printSite_ = site;
}

void Transcript::value(port::Number value) {
  if (hasEnded_) return;
  if (!printSite_) refuseResults();
  values_.push_back(value);
}

void Transcript::overflow() {
  if (hasEnded_) return;
  endWith({currentPrint().location, port::kPrintOverflowMessage});
}

void Transcript::fault(uint64_t site) {
  if (hasEnded_) return;
  endWith(faultSiteOf(manifest_, static_cast<int64_t>(site)));
}

void Transcript::exit(int64_t status) {
  if (hasEnded_) return;
  finishPrint();
  if (outcome_.results.size() != manifest_.outputs.size()) refuseResults();
  if (status != 0) outcome_.exitStatus = status;
  hasEnded_ = true;
}

Outcome Transcript::takeOutcome() {
  if (!hasEnded_) refuseResults();
  return std::move(outcome_);
}

const PrintSite& Transcript::currentPrint() const {
  if (!printSite_ || *printSite_ >= manifest_.prints.size()) refuseResults();
  return manifest_.prints[*printSite_];
}

void Transcript::finishPrint() {
  if (printSite_ && *printSite_ < manifest_.outputs.size()) {
    addResult(manifest_.outputs[*printSite_]);
  } else if (printSite_) {
    addPrint(currentPrint());
  }
  values_.clear();
}

void Transcript::addPrint(const PrintSite& site) {
  const bool isStatus = site.stream == PrintSite::Stream::Status;
  if ((isStatus || site.hasFlag) && values_.empty()) refuseResults();
  if (isStatus) {
    outcome_.exitStatus = static_cast<int64_t>(values_.front());
  } else if (!site.hasFlag || values_.front() != 0) {
    if (site.hasFlag) values_.erase(values_.begin());
    appendFormatted(
        site.stream == PrintSite::Stream::Error ? outcome_.errorOutput : outcome_.output,
        site.format, values_);
  }
}

void Transcript::addResult(OutputDeclaration output) {
  const bool hasRows = hasUnstatedLength(output);
  if (hasRows) output.shape.front() = values_.size() / rowSize(output);
  const uint64_t count =
      hasRows ? output.shape.front() * rowSize(manifest_.outputs[*printSite_]) : valueCount(output);
  if (printSite_ != outcome_.results.size() || values_.size() != count) refuseResults();
  for (size_t index = 0; index < values_.size(); ++index) {
    const OutputDeclaration& type = typeAt(output, index);
    values_[index] = wrapped(values_[index], type.bits, type.isSigned);
  }
  outcome_.results.push_back({output, std::move(values_)});
}

void Transcript::endWith(const FaultSite& fault) {
  outcome_ = {"", fault, 0};
  hasEnded_ = true;
}

port::Number ClearHost::read() {
  ensure(input_ < inputs_.size(), "the program reads more than its inputs");
  const InputDeclaration& input = inputs_.declaration(input_);
  const std::vector<port::Number>& values = inputs_.given(input_)->values;
  const size_t first = hasUnstatedLength(input) ? 1 : 0;
  const size_t position = position_++;
  if (position_ == first + values.size()) {
    ++input_;
    position_ = 0;
  }
  return position < first ? values.size() / rowSize(input) : values[position - first];
}

}  // namespace secc::runtime
