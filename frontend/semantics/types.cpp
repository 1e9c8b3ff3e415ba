#include "frontend/semantics/types.h"

#include <algorithm>
#include <utility>

#include "support/ir/intrinsics.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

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
    // A pointer in a `private` struct is private only if its offset turns out to be.
    const bool isInferred = item.isPointer() && item.secrecy() == Qualifier::Private;
    leaves.push_back({offset, name, isInferred ? Qualifier::Inferred : item.secrecy()});
    return;
  }
  for (const Field& field : item.definition().fields) {
    collectLeaves(field.type.within(item.qualifiers()), fieldPath(name, field),
                  offset + field.offset, leaves);
  }
}

/// As in C, structs of two sources are one type if their names agree, and so do their fields where
/// both state them.
bool areOneStruct(const Struct& first, const Struct& second) {
  if (first.file == second.file) return &first == &second;
  const Struct* a = &first.original();
  const Struct* b = &second.original();
  if (a == b) return true;
  if (a->name != b->name) return false;
  if (!a->isComplete) std::swap(a, b);
  b->twin = a;  // Assumed while the fields are compared, since they may point back here.
  if (b->isComplete && !a->matches(*b)) b->twin = nullptr;
  return b->twin != nullptr;
}

std::string spell(const Signature& signature) {
  std::string text;
  for (const Type& parameter : signature.parameters) {
    const std::string shown = parameter.shown();
    text += (text.empty() ? "" : ", ") + shown.substr(1, shown.size() - 2);
  }
  return "(" + (text.empty() && signature.statesParameters ? "void" : text) + ")";
}

}  // namespace

Type Type::integer(IntegerFormat format) {
  Type type(Kind::Integer);
  type.format_ = format;
  return type;
}

Type Type::fixedPoint() {
  return floating(ir::kRealTypeBits);
}

Type Type::floating(unsigned bits) {
  Type type(Kind::Real);
  type.format_ = {bits, true};
  return type;
}

Type Type::enumType(IntegerFormat format, const std::vector<Choice>& choices) {
  Type type = integer(format);
  type.choices_ = &choices;
  return type;
}

Type Type::charType() {
  Type type = integer({8, true});
  type.isPlainChar_ = true;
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

Type Type::arrayOf(Type element, const Variable& length) {
  Type type = arrayOf(std::move(element), 0);
  type.variableLength_ = &length;
  return type;
}

Type Type::structType(const Struct& definition) {
  Type type(Kind::Struct);
  type.definition_ = &definition;
  return type;
}

Type Type::functionType(Type result, Signature signature) {
  Type type(Kind::Function);
  type.element_ = std::make_shared<const Type>(std::move(result));
  type.signature_ = std::make_shared<const Signature>(std::move(signature));
  return type;
}

bool Type::isComplete() const {
  if (isArray()) return length_ != 0 || variableLength_ != nullptr;
  return isStruct() ? definition_->isComplete : isScalar();
}

Type Type::withQualifiers(const Qualifiers& qualifiers) const {
  Type type = *this;
  if (isArray()) {
    type.element_ = std::make_shared<const Type>(element().withQualifiers(qualifiers));
  } else {
    type.qualifiers_ = qualifiers;
  }
  return type;
}

Type Type::within(const Qualifiers& outer) const {
  Qualifiers merged = secrecy() == Qualifier::Inferred ? outer : qualifiers();
  merged.isConst = outer.isConst || qualifiers().isConst;
  return withQualifiers(merged);
}

uint64_t Type::cells() const {
  if (isArray()) return length_ * element().cells();
  if (isStruct()) return (definition_->isComplete ? *definition_ : definition_->original()).cells;
  if (isNumber() && format_.bits > 64) return ir::kRealCells;
  return isPointer() ? ir::kPointerCells : 1;
}

uint64_t Type::countedCells() const {
  if (isArray()) return length_ * element().countedCells();
  if (isStruct()) {
    return (definition_->isComplete ? *definition_ : definition_->original()).countedCells;
  }
  return isPointer() ? ir::kCountedPointerCells : cells();
}

uint64_t Type::bytes() const {
  if (isArray()) return length_ * element().bytes();
  if (isStruct()) return definition_->bytes;
  if (isReal()) return std::min(format_.bits, 64U) / 8;
  return isPointer() ? kPointerBytes : std::max(format_.bits / 8, 1U);
}

uint64_t Type::alignment() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->alignment : item.bytes();
}

unsigned Type::depth() const {
  if (isFunction()) {
    // A sum, so that the limit also bounds the work of comparing two types.
    unsigned levels = 1 + result().depth();
    for (const Type& parameter : signature_->parameters) levels += 1 + parameter.depth();
    return levels;
  }
  if (element_ != nullptr) return 1 + (isPointer() && element().isStruct() ? 0 : element().depth());
  return isStruct() ? definition_->depth : 0;
}

bool Type::holdsPointer() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->holdsPointer : item.isPointer();
}

bool Type::isLike(const Type& other) const {
  if (kind_ != other.kind_ || format_ != other.format_ || length_ != other.length_ ||
      variableLength_ != other.variableLength_)
    return false;
  if (isStruct()) return areOneStruct(*definition_, *other.definition_);
  if (isFunction() && signature_->statesParameters && other.signature_->statesParameters &&
      !std::ranges::equal(signature_->parameters, other.signature_->parameters, &Type::isLike)) {
    return false;
  }
  return element_ == nullptr || element_->isLike(*other.element_);
}

bool Type::isStoredLike(const Type& other) const {
  if (kind_ != other.kind_ || length_ != other.length_ || variableLength_ != other.variableLength_)
    return false;
  if (isPointer() || isArray()) return element().isStoredLike(other.element());
  return isInteger() ? format_.bits == other.format_.bits : isLike(other);
}

std::string Type::shown() const {
  return code(spelledAround(""));
}

std::string Type::spelledAround(const std::string& declarator) const {
  if (isPointer()) {
    const bool needsParentheses = element().isArray() || element().isFunction();
    return element().spelledAround(needsParentheses ? "(*" + declarator + ")" : "*" + declarator);
  }
  if (isFunction()) return result().spelledAround(declarator + spell(*signature_));
  if (isArray()) {
    return element().spelledAround(declarator + "[" +
                                   (length_ != 0   ? std::to_string(length_)
                                    : isComplete() ? "*"
                                                   : "") +
                                   "]");
  }
  std::string base = "void";
  if (isInteger()) base = spell(format_);
  if (isReal()) base = format_.bits == 32 ? "float" : "double";
  if (isStruct()) base = definition_->name;
  const bool needsSpace = !declarator.empty() && declarator.front() != '[';
  return spell(qualifiers_) + base + (needsSpace ? " " : "") + declarator;
}

void Struct::addField(std::string_view fieldName, const Type& type) {
  const Type& item = type.innermost();
  fields.push_back({fieldName, type, cells});
  cells += type.cells();
  countedCells += type.countedCells();
  bytes = roundedUp(bytes, type.alignment()) + type.bytes();
  alignment = std::max(alignment, type.alignment());
  leaves += item.isStruct() ? item.definition().leaves : 1;
  depth = std::max(depth, type.depth() + 1);
  holdsPointer |= type.holdsPointer();
  holdsConst |= type.qualifiers().isConst || (item.isStruct() && item.definition().holdsConst);
}

bool Struct::matches(const Struct& other) const {
  return std::ranges::equal(fields, other.fields, [](const Field& a, const Field& b) {
    return a.name == b.name && a.type.secrecy() == b.type.secrecy() && a.type.isLike(b.type);
  });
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
  if (left.isExtended() || right.isExtended()) return Type::extended();
  if (left.isReal() || right.isReal()) {
    const auto rank = [](const Type& type) { return type.isReal() ? type.format().bits : 0; };
    return (rank(left) > rank(right) ? left : right).unqualified();
  }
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
