#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/operators.h"
#include "frontend/reporter.h"
#include "support/image/manifest.h"
#include "support/ir/annotations.h"
#include "support/ir/reals.h"

namespace secc::frontend {

using ir::Qualifier;
struct Reach;
struct Signature;
struct Struct;
struct Targets;
struct Variable;

struct Qualifiers {
  bool isConst = false;
  Qualifier secrecy = Qualifier::Inferred;
  Location declared;      ///< Where the secrecy was stated.
  bool conceals = false;  ///< Of what `--private` names: see `ir::Leaf`.
};

/// The type of an object, value or function. Integer types of one width and signedness are the same
/// type.
class Type {
 public:
  /// What tells an integer type from another of its format.
  enum class Flavour : uint8_t { None, PlainChar, LongLong, Wide };

  /// The invalid type, of something whose mistake was already reported.
  Type() = default;
  /// The same, from the null that `Context::fail` gives.
  Type(std::nullptr_t /*failure*/) {}

  static Type voidType() { return Type(Kind::Void); }
  static Type boolType() { return integer({1, false}); }
  /// Plain `char`, which differs from `signed char` only in that data for its arrays is text.
  static Type charType() { return integer({8, true}, Flavour::PlainChar); }
  static Type intType() { return integer({32, true}); }
  static Type longType() { return integer({64, true}); }
  static Type sizeType() { return integer({64, false}); }
  /// `float` and `double` under a precision.
  static Type fixedPoint() { return floating(ir::kRealTypeBits); }
  /// An IEEE format, which is held as a signed integer of so many bits.
  static Type floating(unsigned bits);
  /// Only our headers have these two: see <__float.h>.
  static Type extended() { return floating(75); }
  static Type wide() { return integer({ir::kWideBits, true}, Flavour::Wide); }
  static Type integer(IntegerFormat format, Flavour flavour = Flavour::None);
  /// `long long`, which only `_Generic` tells from `long`.
  static Type longLongType(bool isSigned) { return integer({64, isSigned}, Flavour::LongLong); }
  static Type byteType() { return integer({8, false}); }
  /// An integer type that remembers its constants, whose names may be data. They must outlive it.
  static Type enumType(IntegerFormat format, const std::vector<Choice>& choices);
  static Type pointerTo(Type element);
  static Type voidPointer() { return pointerTo(voidType()); }
  /// A length of 0 is unstated.
  static Type arrayOf(Type element, uint64_t length);
  /// An array whose length is held in a local that the source does not name.
  static Type arrayOf(Type element, const Variable& length);
  static Type structType(const Struct& definition);
  static Type functionType(Type result, Signature signature);

  bool isValid() const { return kind_ != Kind::Invalid; }
  bool isVoid() const { return kind_ == Kind::Void; }
  bool isInteger() const { return kind_ == Kind::Integer; }
  bool isPlainChar() const { return flavour_ == Flavour::PlainChar; }
  bool isLongLong() const { return flavour_ == Flavour::LongLong; }
  bool isByte() const { return isInteger() && format_.bits == 8; }
  bool isInt128() const { return isInteger() && format_.bits > 64 && !isWide(); }
  bool isBool() const { return isInteger() && format_.bits == 1; }
  bool isPointer() const { return kind_ == Kind::Pointer; }
  bool isReal() const { return kind_ == Kind::Real; }
  bool isFixedPoint() const { return isLike(fixedPoint()); }
  bool isFloating() const { return isReal() && !isFixedPoint(); }
  bool isExtended() const { return isLike(extended()); }
  bool isWide() const { return flavour_ == Flavour::Wide; }
  bool isNumber() const { return isInteger() || isReal(); }
  bool isScalar() const { return isNumber() || isPointer(); }
  bool isArray() const { return kind_ == Kind::Array; }
  bool isStruct() const { return kind_ == Kind::Struct; }
  /// A union is a struct too.
  bool isUnion() const;
  /// Whether it is a block that starts with a struct and goes on with something else.
  bool isHeaded() const;
  bool isFunction() const { return kind_ == Kind::Function; }
  bool isVoidPointer() const { return isPointer() && element().isVoid(); }
  bool isFunctionPointer() const { return isPointer() && element().isFunction(); }
  /// Whether its size is known.
  bool isComplete() const;

  IntegerFormat format() const { return format_; }
  const std::vector<Choice>* choices() const { return choices_; }  ///< Null but for an enum.
  const Type& element() const { return *element_; }                ///< Of a pointer or an array.
  const Type& result() const { return *element_; }                 ///< Of a function.
  const Signature& signature() const { return *signature_; }
  uint64_t length() const { return length_; }
  /// Null unless this is a variable array, whose `length`, `cells` and `bytes` are 0. An array of
  /// such arrays is one too.
  const Variable* variableLength() const { return variableLength_; }
  const Struct& definition() const { return *definition_; }
  /// The type of an element or a field, by its position.
  Type part(uint64_t position) const;
  /// The type inside all array dimensions.
  const Type& innermost() const { return isArray() ? element().innermost() : *this; }

  /// What a pointer may lead into. Null unless the program has views: see `views.h`.
  const Targets* targets() const { return targets_.get(); }
  Type leadingTo(std::shared_ptr<const Targets> targets) const;
  /// Whether it is a pointer that may read its object as another type.
  bool isView() const;
  Type alignedTo(uint64_t alignment) const;

  /// An array's qualifiers are those of its elements.
  const Qualifiers& qualifiers() const { return innermost().qualifiers_; }
  Qualifier secrecy() const { return qualifiers().secrecy; }
  Type withQualifiers(const Qualifiers& qualifiers) const;
  Type unqualified() const { return withQualifiers({}); }
  /// Adds the qualifiers of the struct around a field; a secrecy of its own stays.
  Type within(const Qualifiers& outer) const;

  uint64_t cells() const;
  /// The cells that count towards the limits on variables.
  uint64_t countedCells() const;
  uint64_t bytes() const;  ///< As on x86-64.
  uint64_t alignment() const;
  unsigned depth() const;
  bool holdsPointer() const;
  bool holdsUnion() const;
  /// Whether it is made of whole numbers of at most 64 bits, as inputs and outputs are.
  bool isPlainData() const;
  /// A power of two. So many bytes, from a multiple of it on, never lie in two of its scalars.
  uint64_t granule() const;

  /// Whether the types are the same, but for qualifiers at any level.
  bool isLike(const Type& other) const;
  /// As `isLike`, but integers may differ in sign. Their cells are the same.
  bool isStoredLike(const Type& other) const;

  /// As C writes it, in backticks.
  std::string shown() const;

 private:
  enum class Kind { Invalid, Void, Integer, Real, Pointer, Array, Struct, Function };

  explicit Type(Kind kind) : kind_(kind) {}
  std::string spelledAround(const std::string& declarator) const;

  Kind kind_ = Kind::Invalid;
  IntegerFormat format_;
  Flavour flavour_ = Flavour::None;
  uint16_t alignment_ = 0;  ///< If a `typedef` states it.
  Qualifiers qualifiers_;
  uint64_t length_ = 0;
  const Variable* variableLength_ = nullptr;
  std::shared_ptr<const Type> element_;
  std::shared_ptr<const Signature> signature_;
  std::shared_ptr<const Targets> targets_;
  const Struct* definition_ = nullptr;
  const std::vector<Choice>* choices_ = nullptr;
};

struct Targets {
  std::vector<Type> elements;  ///< The types that the objects have, inside all array dimensions.
  bool isView = false;
};

struct Signature {
  std::vector<Type> parameters;
  bool statesParameters = true;  ///< False for `int ()`.
};

struct Field {
  std::string_view name;  ///< Empty for an anonymous struct.
  Type type;
  uint64_t offset = 0;  ///< In cells.
  std::string label{};
  uint64_t byteOffset = 0;
  unsigned width = 0;     ///< Of a bit-field, which has a cell of its own.
  unsigned firstBit = 0;  ///< Of a bit-field, in its first byte.
  Location location{};

  /// How many it touches.
  uint64_t bytes() const { return width != 0 ? (firstBit + width + 7) / 8 : type.bytes(); }
};

/// What a declaration asks of a field's place.
struct Placement {
  std::optional<unsigned> width{};
  bool isPacked = false;
  uint64_t alignment = 0;
};

struct Struct {
  /// The last two are the compiler's own: see `views.h`.
  enum class Kind { Plain, Union, Word, Headed };

  Kind kind = Kind::Plain;
  std::string name;
  std::vector<Field> fields;
  /// Of a union: the array that holds its bytes. Its fields are views of that, and have no cells.
  Field storage;
  /// A last array of unstated length, which is not among the fields.
  std::optional<Field> flexible;
  uint64_t bitsUsed = 0;
  uint64_t granule = 8;
  bool holdsUnion = false;
  bool isPlainData = true;
  bool isBeingDefined = false;
  bool isComplete = false;
  bool hasErrors = false;  ///< A field was refused, so a missing one is no news.
  bool holdsPointer = false;
  bool holdsConst = false;
  uint64_t cells = 0;
  uint64_t countedCells = 0;
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  uint64_t leaves = 0;
  unsigned depth = 0;
  Reach* reach = nullptr;
  size_t file = 0;  ///< Which of the program's sources declares it.
  /// The same struct in another source, once the two have been compared.
  mutable const Struct* twin = nullptr;

  /// The one of its twins that stands for all. It is complete if any is.
  const Struct& original() const { return twin != nullptr ? twin->original() : *this; }
  /// Whether both have the same fields.
  bool matches(const Struct& other) const;

  /// Lays it out as GCC does. A bit-field without a name only takes room.
  void addField(std::string_view fieldName, const Type& type, const Placement& placement = {});
  void complete();

  /// The positions that lead to a field, through anonymous structs. Empty if there is none.
  std::vector<size_t> pathTo(std::string_view fieldName) const;
};

/// Eight bytes that may hold a pointer instead. Its fields are the bytes, the pointer, and a `bool`
/// that says which it holds.
Type wordType();

/// C's integer promotions.
Type promoted(const Type& integer);

/// C's usual arithmetic conversions.
Type commonType(const Type& left, const Type& right);

/// The integers and pointers of an object that is called `name`.
std::vector<ir::Leaf> leavesOf(const Type& type, const std::string& name);

/// How a user writes a field of the object `name`.
std::string fieldPath(const std::string& name, const Field& field);

}  // namespace secc::frontend
