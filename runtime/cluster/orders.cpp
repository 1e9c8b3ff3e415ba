#include "runtime/cluster/orders.h"

#include "runtime/oracle/messages.h"

namespace secc::runtime::orders {
namespace {

void appendText(std::string& bytes, std::string_view text) {
  wire::appendCount(bytes, text.size());
  bytes += text;
}

void appendNumber(std::string& bytes, const mpz_class& number) {
  const size_t size = std::max<size_t>(mpz_size(number.get_mpz_t()), 1) * sizeof(mp_limb_t);
  wire::appendCount(bytes, size);
  wire::appendNumbers(bytes, {&number, 1}, size);
}

std::string readText(wire::Reader& reader) {
  return std::string(reader.bytes(reader.count()));
}

mpz_class readNumber(wire::Reader& reader) {
  return reader.number(reader.count());
}

}  // namespace

std::string encode(const Connection& connection) {
  std::string bytes(1, kConnect);
  appendText(bytes, connection.command);
  appendNumber(bytes, connection.modulus);
  wire::appendCount(bytes, static_cast<uint32_t>(connection.options.protocol));
  wire::appendCount(bytes, connection.options.timeout.count());
  wire::appendCount(bytes, connection.threads);
  return bytes;
}

Connection parseConnection(std::string_view message) {
  wire::Reader reader(message.substr(1));
  return {readText(reader),
          readNumber(reader),
          {static_cast<OracleProtocol>(reader.count()), std::chrono::milliseconds(reader.count())},
          reader.count()};
}

std::string encode(const Batch& batch) {
  std::string bytes(1, kAnswer);
  wire::appendCount(bytes, batch.operands.size());
  for (const Operand& operand : batch.operands) {
    appendNumber(bytes, operand.ciphertext);
    wire::appendCount(bytes, static_cast<uint32_t>(operand.bound.encode()));
  }
  for (const mpz_class& divisor : batch.divisors) appendNumber(bytes, divisor);
  for (const Request& request : batch.requests) wire::appendRequest(bytes, request);
  return bytes;
}

Batch parseBatch(std::string_view message) {
  wire::Reader reader(message.substr(1));
  Batch batch;
  std::vector<port::Bound> bounds;
  for (uint32_t left = reader.count(); left > 0; --left) {
    batch.operands.push_back(
        {readNumber(reader), port::Bound::decode(static_cast<int32_t>(reader.count()))});
    bounds.push_back(batch.operands.back().bound);
  }
  while (batch.divisors.size() < bounds.size()) batch.divisors.push_back(readNumber(reader));
  while (!reader.atEnd()) batch.requests.push_back(wire::readRequest(reader, bounds));
  return batch;
}

std::string encode(const Reply& reply) {
  std::string bytes;
  wire::appendCount(bytes, reply.verdict);
  appendText(bytes, reply.error);
  wire::appendCount(bytes, reply.oracleBytes);
  for (const mpz_class& answer : reply.answers) appendNumber(bytes, answer);
  return bytes;
}

Reply parseReply(std::string_view message) {
  wire::Reader reader(message);
  Reply reply{static_cast<Reply::Verdict>(reader.count()), readText(reader), reader.count()};
  while (!reader.atEnd()) reply.answers.push_back(readNumber(reader));
  return reply;
}

}  // namespace secc::runtime::orders
