#include "frontend/semantics/types.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/ir/intrinsics.h"

namespace secc::frontend {
namespace {

constexpr uint64_t kPointerBytes = 8;

std::string spell(IntegerFormat format) {
  if (format.bits == 1) return "bool";
  const std::string sign = format.isSigned ? "" : "unsigned ";
  if (format.bits <= 16) return sign + (format.bits == 8 ? "char" : "short");
  if (format.bits > 64) return sign + "__int128";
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
    if (item.isNumber() && item.qualifiers().conceals)
      leaves.back().concealsSigned = item.format().isSigned;
    return;
  }
  if (item.isUnion())
    return collectLeaves(item.definition().storage.type.within(item.qualifiers()), name, offset,
                         leaves);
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

Type Type::integer(IntegerFormat format, Flavour flavour) {
  Type type(Kind::Integer);
  type.flavour_ = flavour;
  type.format_ = format;
  return type;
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

bool Type::isUnion() const {
  return isStruct() && definition_->kind == Struct::Kind::Union;
}

bool Type::isHeaded() const {
  return isStruct() && definition_->kind == Struct::Kind::Headed;
}

Type Type::leadingTo(std::shared_ptr<const Targets> targets) const {
  Type type = *this;
  type.targets_ = std::move(targets);
  return type;
}

bool Type::isView() const {
  return targets_ != nullptr && targets_->isView;
}

Type Type::alignedTo(uint64_t alignment) const {
  Type type = *this;
  type.alignment_ = alignment;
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

Type Type::part(uint64_t position) const {
  return isArray() ? element() : definition().fields[position].type.within(qualifiers());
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
  if (isStruct()) return (definition_->isComplete ? *definition_ : definition_->original()).bytes;
  if (isReal()) return std::min(format_.bits, 64U) / 8;
  return isPointer() ? kPointerBytes : std::max(format_.bits / 8, 1U);
}

uint64_t Type::alignment() const {
  if (alignment_ != 0) return alignment_;
  if (isArray()) return element().alignment();
  return isStruct() ? definition_->alignment : bytes();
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

bool Type::holdsUnion() const {
  return innermost().isStruct() && innermost().definition_->holdsUnion;
}

bool Type::isPlainData() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->isPlainData : item.isNumber() && !item.isInt128();
}

uint64_t Type::granule() const {
  const Type& item = innermost();
  return item.isStruct() ? item.definition_->granule : item.bytes();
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

void Struct::addField(std::string_view fieldName, const Type& type, const Placement& placement) {
  const Type& item = type.innermost();
  const bool isUnion = kind == Kind::Union;
  const uint64_t aligned = std::max(placement.isPacked ? 1 : type.alignment(), placement.alignment);
  uint64_t start = isUnion ? 0 : bitsUsed;
  const uint64_t unit = 8 * type.bytes();
  const uint64_t width = placement.width.value_or(unit);
  if (!placement.width || placement.alignment != 0) {
    start = llvm::alignTo(start, 8 * aligned);
  } else if (width == 0 || (!placement.isPacked && start % unit + width > unit)) {
    start = llvm::alignTo(start, unit);
  }
  bitsUsed = std::max(bitsUsed, start + width);
  if (placement.width && fieldName.empty()) return;
  alignment = std::max(alignment, aligned);
  const Field field{fieldName,
                    type,
                    isUnion ? 0 : cells,
                    "",
                    start / 8,
                    placement.width.value_or(0),
                    static_cast<unsigned>(start % 8)};
  if (!type.isComplete()) {
    flexible = field;
    return;
  }
  fields.push_back(field);
  cells += type.cells();
  countedCells += type.countedCells();
  granule = placement.width ? 1 : std::gcd(std::min(granule, type.granule()), field.byteOffset);
  holdsUnion |= type.holdsUnion();
  isPlainData &= !placement.width && type.isPlainData();
  leaves += item.isStruct() ? item.definition().leaves : 1;
  depth = std::max(depth, type.depth() + 1);
  holdsPointer |= type.holdsPointer();
  holdsConst |= type.qualifiers().isConst || (item.isStruct() && item.definition().holdsConst);
}

bool Struct::matches(const Struct& other) const {
  return bytes == other.bytes &&
         std::ranges::equal(fields, other.fields, [](const Field& a, const Field& b) {
           return a.name == b.name && a.width == b.width && a.byteOffset == b.byteOffset &&
                  a.type.secrecy() == b.type.secrecy() && a.type.isLike(b.type);
         });
}

void Struct::complete() {
  bytes = llvm::alignTo(llvm::divideCeil(bitsUsed, 8), alignment);
  granule = holdsPointer && kind == Kind::Union ? 1 : std::gcd(granule, bytes);
  if (kind == Kind::Union) {
    const Type unit =
        holdsPointer ? wordType() : Type::integer({8 * static_cast<unsigned>(granule), false});
    storage.type = Type::arrayOf(unit, llvm::divideCeil(bytes, unit.bytes()));
    cells = storage.type.cells();
    countedCells = storage.type.countedCells();
    holdsUnion = true;
    isPlainData = false;
  }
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

Type wordType() {
  static const Struct word = [] {
    Struct made;
    made.kind = Struct::Kind::Word;
    made.name = "(word)";
    made.addField("", Type::arrayOf(Type::byteType(), kPointerBytes));
    made.addField("", Type::voidPointer());
    made.addField("", Type::boolType());
    made.complete();
    made.bytes = kPointerBytes;
    return made;
  }();
  return Type::structType(word);
}

Type promoted(const Type& integer) {
  if (integer.isWide()) return Type::wide();
  if (integer.isLongLong()) return Type::longLongType(integer.format().isSigned);
  return integer.format().bits < 32 ? Type::intType() : Type::integer(integer.format());
}

Type commonType(const Type& left, const Type& right) {
  if (left.isExtended() || right.isExtended()) return Type::extended();
  if (left.isReal() || right.isReal()) {
    const auto rank = [](const Type& type) { return type.isReal() ? type.format().bits : 0; };
    return (rank(left) > rank(right) ? left : right).unqualified();
  }
  if (left.isWide() || right.isWide()) return Type::wide();
  const IntegerFormat a = promoted(left).format();
  const IntegerFormat b = promoted(right).format();
  if (a.bits != b.bits) return promoted(a.bits > b.bits ? left : right);
  if (left.isLongLong() || right.isLongLong()) return Type::longLongType(a.isSigned && b.isSigned);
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
