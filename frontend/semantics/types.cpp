#include "frontend/semantics/types.h"

#include <algorithm>
#include <utility>

namespace secc::frontend {
namespace {

constexpr uint64_t kPointerCells = 3;
constexpr uint64_t kPointerBytes = 8;

uint64_t roundedUp(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::string spell(IntegerFormat format) {
  if (format.bits == 1) return "bool";
  const std::string sign = format.isSigned ? "" : "unsigned ";
  if (format.bits <= 16) return sign + (format.bits == 8 ? "char" : "short");
  return sign + (format.bits == 32 ? "int" : "long");
}

std::string spell(const Qualifiers& qualifiers) {
  std::string text = qualifiers.isConst ? "const " : "";
  if (qualifiers.secrecy == Qualifier::Inferred) return text;
  return text + (qualifiers.secrecy == Qualifier::Open ? "open " : "private ");
}

void collectLeaves(const Type& type, const std::string& name, uint64_t offset,
                   std::vector<ir::Leaf>& leaves) {
  const Type& item = type.innermost();
  if (!item.isStruct()) {
    leaves.push_back({offset, name, item.isPointer() ? Qualifier::Inferred : item.secrecy()});
    return;
  }
  for (const Field& field : item.definition().fields) {
    collectLeaves(field.type.within(item.qualifiers()), fieldPath(name, field),
                  offset + field.offset, leaves);
  }
}

}  // namespace

Type Type::integer(IntegerFormat format) {
  Type type(Kind::Integer);
  type.format_ = format;
  return type;
}

Type Type::pointerTo(Type element) {
  Type type(Kind::Pointer);
  type.element_ = std::make_shared<const Type>(std::move(element));
  return type;
}

Type Type::arrayOf(Type element, uint64_t length) {
  Type type(Kind::Array);
  type.element_ = std::make_shared<const Type>(std::move(element));
  type.length_ = length;
  return type;
}

Type Type::structType(const Struct& definition) {
  Type type(Kind::Struct);
  type.definition_ = &definition;
  return type;
}

bool Type::isComplete() const {
  if (isArray()) return length_ != 0;
  return isStruct() ? definition_->isComplete : isScalar();
}

Type Type::withQualifiers(const Qualifiers& qualifiers) const {
  if (isArray()) return arrayOf(element().withQualifiers(qualifiers), length_);
  Type type = *this;
  type.qualifiers_ = qualifiers;
  return type;
}

Type Type::within(const Qualifiers& outer) const {
  Qualifiers merged = secrecy() == Qualifier::Inferred ? outer : qualifiers();
  merged.isConst = outer.isConst || qualifiers().isConst;
  return withQualifiers(merged);
}

uint64_t Type::cells() const {
  if (isArray()) return length_ * element().cells();
  if (isStruct()) return definition_->cells;
  return isPointer() ? kPointerCells : 1;
}

uint64_t Type::bytes() const {
  if (isArray()) return length_ * element().bytes();
  if (isStruct()) return definition_->bytes;
  return isPointer() ? kPointerBytes : std::max(format_.bits / 8, 1U);
}

uint64_t Type::alignment() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->alignment : item.bytes();
}

unsigned Type::depth() const {
  if (element_ != nullptr) return 1 + (isPointer() && element().isStruct() ? 0 : element().depth());
  return isStruct() ? definition_->depth : 0;
}

bool Type::holdsPointer() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->holdsPointer : item.isPointer();
}

bool Type::isLike(const Type& other) const {
  if (kind_ != other.kind_ || format_ != other.format_ || definition_ != other.definition_) {
    return false;
  }
  if (length_ != other.length_) return false;
  return element_ == nullptr || element().isLike(other.element());
}

std::string Type::shown() const {
  return code(spelledAround(""));
}

std::string Type::spelledAround(const std::string& declarator) const {
  if (isPointer()) {
    return element().spelledAround(element().isArray() ? "(*" + declarator + ")"
                                                       : "*" + declarator);
  }
  if (isArray()) {
    return element().spelledAround(declarator + "[" +
                                   (length_ != 0 ? std::to_string(length_) : "") + "]");
  }
  std::string base = "void";
  if (isInteger()) base = spell(format_);
  if (isStruct()) base = definition_->name;
  const bool needsSpace = !declarator.empty() && declarator.front() != '[';
  return spell(qualifiers_) + base + (needsSpace ? " " : "") + declarator;
}

void Struct::addField(std::string_view fieldName, const Type& type) {
  const Type& item = type.innermost();
  fields.push_back({fieldName, type, cells});
  cells += type.cells();
  bytes = roundedUp(bytes, type.alignment()) + type.bytes();
  alignment = std::max(alignment, type.alignment());
  leaves += item.isStruct() ? item.definition().leaves : 1;
  depth = std::max(depth, type.depth() + 1);
  holdsPointer |= type.holdsPointer();
  holdsConst |= type.qualifiers().isConst || (item.isStruct() && item.definition().holdsConst);
}

void Struct::complete() {
  bytes = roundedUp(bytes, alignment);
  isBeingDefined = false;
  isComplete = true;
}

std::vector<size_t> Struct::pathTo(std::string_view fieldName) const {
  for (size_t at = 0; at < fields.size(); ++at) {
    if (fields[at].name == fieldName) return {at};
    if (!fields[at].name.empty()) continue;
    std::vector<size_t> path = fields[at].type.definition().pathTo(fieldName);
    if (path.empty()) continue;
    path.insert(path.begin(), at);
    return path;
  }
  return {};
}

Type promoted(const Type& integer) {
  return integer.format().bits < 32 ? Type::intType() : Type::integer(integer.format());
}

Type commonType(const Type& left, const Type& right) {
  const IntegerFormat a = promoted(left).format();
  const IntegerFormat b = promoted(right).format();
  if (a.bits != b.bits) return Type::integer(a.bits > b.bits ? a : b);
  return Type::integer({a.bits, a.isSigned && b.isSigned});
}

std::vector<ir::Leaf> leavesOf(const Type& type, const std::string& name) {
  std::vector<ir::Leaf> leaves;
  collectLeaves(type, name, 0, leaves);
  return leaves;
}

std::string fieldPath(const std::string& name, const Field& field) {
  return field.name.empty() ? name : name + "." + std::string(field.name);
}

}  // namespace secc::frontend
