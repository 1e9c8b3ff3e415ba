#include "runtime/oracle/messages.h"

#include <algorithm>
#include <array>

#include "runtime/oracle/transfer.h"

namespace secc::runtime::wire {
namespace {

/// Enough for any real. With the limbs that its test adds, it fits the shortest key.
constexpr unsigned kMaxRangeBits = 128;

enum class Letter : char { Selection = 'S', Split = 'F', RangeTest = 'V', ProductSum = 'P' };

void require(bool holds, const char* otherwise) {
  if (!holds) throw Malformed(otherwise);
}

template <typename Items, typename Append>
void appendList(std::string& bytes, const Items& items, const Append& append) {
  appendCount(bytes, items.size());
  for (const auto& item : items) append(item);
}

template <typename Read>
auto readList(Reader& reader, const Read& read) {
  std::vector<decltype(read())> items;
  for (uint32_t left = reader.count(); left > 0; --left) items.push_back(read());
  return items;
}

}  // namespace

void appendRequest(std::string& bytes, const Request& request) {
  const auto count = [&](uint32_t value) { appendCount(bytes, value); };
  const auto begin = [&](Letter letter) { bytes += static_cast<char>(letter); };
  if (const auto* selection = std::get_if<Selection>(&request)) {
    begin(Letter::Selection);
    count(selection->tested);
    for (const std::vector<uint32_t>& side : selection->values) appendList(bytes, side, count);
  } else if (const auto* split = std::get_if<Split>(&request)) {
    begin(Letter::Split);
    count(split->tested);
    appendList(bytes, split->fields, [&](port::Field field) { count(field.encode()); });
  } else if (const auto* test = std::get_if<RangeTest>(&request)) {
    begin(Letter::RangeTest);
    count(test->tested);
    count(test->bits);
  } else {
    begin(Letter::ProductSum);
    appendList(bytes, std::get<ProductSum>(request).terms, [&](const ProductTerm& term) {
      ensure(term.weight == static_cast<int32_t>(term.weight), "a weight on the wire is short");
      count(term.left);
      count(term.right);
      count(static_cast<uint32_t>(term.weight));
    });
  }
}

Request readRequest(Reader& reader, std::span<const port::Bound> bounds) {
  const auto slotOrOpen = [&] {
    const uint32_t index = reader.count();
    require(index < bounds.size() || index == kNoSlot, "a request names a slot that is not there");
    return index;
  };
  const auto slot = [&] {
    const uint32_t index = slotOrOpen();
    require(index != kNoSlot, "a request tests or multiplies an open value");
    return index;
  };
  const auto field = [&] {
    const auto read = port::Field::decode(reader.count());
    require(isValid(read), "a request asks for bits that no value has");
    return read;
  };
  switch (static_cast<Letter>(reader.bytes(1).front())) {
    case Letter::Selection:
      return Selection{slot(), {readList(reader, slotOrOpen), readList(reader, slotOrOpen)}};
    case Letter::Split:
      return Split{slot(), readList(reader, field)};
    case Letter::RangeTest: {
      const RangeTest test{slot(), reader.count()};
      require(test.bits != 0 && test.bits <= kMaxRangeBits &&
                  bounds[test.tested] == port::Bound::none(),
              "a request tests a range that no type has, or a value with a bound");
      return test;
    }
    case Letter::ProductSum:
      return ProductSum{readList(reader, [&] {
        return ProductTerm{slot(), slot(), static_cast<int32_t>(reader.count())};
      })};
  }
  throw Malformed("a request is of an unknown kind");
}

std::string encodeOpenRequest(const Batch& batch, const PublicKey& key) {
  std::string payload;
  for (Request request : batch.requests) {
    if (!std::holds_alternative<Selection>(request)) {
      throw RunError("the program asks for more than G, which protocol 1 cannot answer");
    }
    for (const auto& side : std::get<Selection>(request).values) appendCount(payload, side.size());
    for (const uint32_t* value : valuesOf(request)) {
      appendNumbers(payload, {&batch.operands[*value].ciphertext, 1}, numberBytes(key));
    }
  }
  return payload;
}

Batch parseOpenRequest(std::string_view payload, const PublicKey& key) {
  Batch batch;
  std::vector<mpz_class> numbers;
  for (Reader reader(payload); !reader.atEnd();) {
    const auto operand = [&] {
      numbers.push_back(reader.number(numberBytes(key)));
      return static_cast<uint32_t>(numbers.size() - 1);
    };
    const std::array counts = {reader.count(), reader.count()};
    Selection selection{operand(), {}};
    for (size_t side = 0; side < counts.size(); ++side) {
      while (selection.values[side].size() < counts[side])
        selection.values[side].push_back(operand());
    }
    batch.requests.emplace_back(std::move(selection));
  }
  require(key.areCiphertexts(numbers), "a request holds a number that is not a ciphertext");
  for (mpz_class& number : numbers) batch.operands.push_back({std::move(number), {}});
  return batch;
}

std::string encodeBlindRequest(const BlindRequest& request, const PublicKey& key) {
  std::string bytes = request.point;
  appendList(bytes, request.packs, [&](const Pack& pack) {
    appendList(bytes, pack.slots,
               [&](port::Bound slot) { appendCount(bytes, static_cast<uint32_t>(slot.encode())); });
    appendNumbers(bytes, {&pack.ciphertext, 1}, numberBytes(key));
  });
  appendList(bytes, request.requests, [&](const Request& each) { appendRequest(bytes, each); });
  appendWords(bytes, request.matrix);
  return bytes;
}

BlindRequest parseBlindRequest(std::string_view payload, const PublicKey& key) {
  Reader reader(payload);
  BlindRequest request;
  request.point = reader.bytes(kPointBytes);

  std::vector<port::Bound> bounds;
  std::vector<mpz_class> ciphertexts;
  const auto bound = [&] {
    const auto code = static_cast<int32_t>(reader.count());
    require(port::Bound::decode(code).encode() == code, "a slot has no valid bound");
    return bounds.emplace_back(port::Bound::decode(code));
  };
  request.packs = readList(reader, [&] {
    Pack pack{readList(reader, bound), reader.number(numberBytes(key))};
    require(isWellFormed(pack, key), "the slots of a pack do not fit it");
    ciphertexts.push_back(pack.ciphertext);
    return pack;
  });
  require(key.areCiphertexts(ciphertexts), "a request holds a number that is not a ciphertext");
  request.requests = readList(reader, [&] { return readRequest(reader, bounds); });

  // The sizes are checked as they add up, since finding a table's takes as long as the table is.
  size_t bits = 0;
  AnswersDue due;
  for (const Request& each : request.requests) {
    const Circuit circuit(each, bounds);
    bits += circuit.inputBits();
    require(matrixWords(bits) * sizeof(uint64_t) <= reader.remaining(),
            "a message is shorter than its content");
    due.ciphertexts += replyCount(each);
    if (due.bytes(key) <= kMaxPayloadBytes) due.tableWords += circuit.tableWords();
    require(due.bytes(key) <= kMaxPayloadBytes, "the answers to a request would not fit a message");
  }
  request.matrix = reader.words(matrixWords(bits));
  reader.requireEnd();
  return request;
}

size_t replyCount(const Request& request) {
  const auto* selection = std::get_if<Selection>(&request);
  if (selection == nullptr) return answerCount(request);
  size_t count = 0;
  for (const std::vector<uint32_t>& side : selection->values) {
    if (!side.empty()) count += 1 + side.size() - std::ranges::count(side, kNoSlot);
  }
  return count;
}

size_t AnswersDue::bytes(const PublicKey& key) const {
  return tableWords * sizeof(uint64_t) + ciphertexts * numberBytes(key);
}

AnswersDue answersDue(std::span<const Request> requests, const CircuitLayout& layout) {
  AnswersDue due{layout.firstWords.back()};
  for (const Request& request : requests) due.ciphertexts += replyCount(request);
  return due;
}

std::string encodeAnswers(const Answers& answers, const PublicKey& key) {
  std::string bytes;
  appendWords(bytes, answers.table);
  appendNumbers(bytes, answers.ciphertexts, numberBytes(key));
  return bytes;
}

Answers parseAnswers(std::string_view payload, AnswersDue due, const PublicKey& key) {
  Reader reader(payload);
  Answers answers{reader.words(due.tableWords), reader.numbers(due.ciphertexts, numberBytes(key))};
  reader.requireEnd();
  require(key.areCiphertexts(answers.ciphertexts), "an answer is not a ciphertext");
  return answers;
}

}  // namespace secc::runtime::wire
