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

void appendResidue(std::string& bytes, const Residue& residue, const ResidueRing& ring) {
  appendText(bytes, residue ? ring.bytesOf(residue) : "");
}

Residue readResidue(wire::Reader& reader, const ResidueRing& ring) {
  const std::string_view bytes = reader.bytes(reader.count());
  return bytes.empty() ? Residue() : ring.fromBytes(bytes);
}

}  // namespace

std::string encode(const Connection& connection) {
  std::string bytes(1, kConnect);
  appendText(bytes, connection.command);
  appendNumber(bytes, connection.modulus);
  wire::appendCount(bytes, connection.options.timeout.count());
  wire::appendCount(bytes, connection.threads);
  return bytes;
}

Connection parseConnection(std::string_view message) {
  wire::Reader reader(message.substr(1));
  return {readText(reader),
          readNumber(reader),
          {std::chrono::milliseconds(reader.count())},
          reader.count()};
}

std::string encode(const RingBatch& batch, const ResidueRing& ring) {
  std::string bytes(1, kAnswer);
  // Growing would copy megabytes. A value is at most two residues; a third is for the requests.
  bytes.reserve(batch.values.size() * 3 * ring.bytesOf(ring.one()).size());
  wire::appendCount(bytes, batch.values.size());
  for (size_t index = 0; index < batch.values.size(); ++index) {
    wire::appendCount(bytes, static_cast<uint32_t>(batch.bounds[index].encode()));
    const auto* fraction = std::get_if<FractionView>(&batch.values[index]);
    wire::appendCount(bytes, fraction != nullptr ? 1 : 0);
    if (fraction != nullptr) {
      appendResidue(bytes, *fraction->numerator, ring);
      appendResidue(bytes, *fraction->denominator, ring);
    } else {
      appendNumber(bytes, std::get<mpz_class>(batch.values[index]));
    }
  }
  wire::appendCount(bytes, batch.totalOf.size());
  for (const uint32_t total : batch.totalOf) wire::appendCount(bytes, total);
  for (const Request& request : batch.requests) wire::appendRequest(bytes, request);
  return bytes;
}

RingBatch parseBatch(std::string_view message, const ResidueRing& ring,
                     std::deque<Fraction>& fractions) {
  wire::Reader reader(message.substr(1));
  RingBatch batch;
  for (uint32_t left = reader.count(); left > 0; --left) {
    batch.bounds.push_back(port::Bound::decode(static_cast<int32_t>(reader.count())));
    if (reader.count() != 0) {
      fractions.push_back({readResidue(reader, ring), readResidue(reader, ring)});
      batch.values.emplace_back(FractionView(fractions.back()));
    } else {
      batch.values.emplace_back(readNumber(reader));
    }
  }
  for (uint32_t left = reader.count(); left > 0; --left) batch.totalOf.push_back(reader.count());
  while (!reader.atEnd()) batch.requests.push_back(wire::readRequest(reader, batch.bounds));
  return batch;
}

std::string encode(const Reply& reply, const ResidueRing* ring) {
  std::string bytes;
  wire::appendCount(bytes, reply.verdict);
  appendText(bytes, reply.error);
  wire::appendCount(bytes, reply.oracleBytes);
  for (const Residue& total : reply.totals) appendResidue(bytes, total, *ring);
  return bytes;
}

Reply parseReply(std::string_view message, const ResidueRing& ring) {
  wire::Reader reader(message);
  Reply reply{static_cast<Reply::Verdict>(reader.count()), readText(reader), reader.count()};
  while (!reader.atEnd()) reply.totals.push_back(readResidue(reader, ring));
  return reply;
}

}  // namespace secc::runtime::orders
