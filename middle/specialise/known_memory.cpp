#include "middle/specialise/known_memory.h"

#include <algorithm>

#include "middle/fold.h"

namespace secc::middle {

void KnownMemory::Stores::add(unsigned base, Time time) {
  if (base != base_) other_ = latest_;
  base_ = base;
  latest_ = time;
}

KnownMemory::KnownMemory(const Scopes& scopes, const DenseSet<unsigned>& changedRegions)
    : scopes_(scopes), changedRegions_(changedRegions) {}

KnownMemory::Time KnownMemory::lastHazard(const Access& access) const {
  const Address& address = access.address;
  if (address.object == nullptr) {
    return std::max(lastClear_, byRegion_.lookup(access.region).latestWithoutBase(address.base));
  }
  const auto latestIn = [&](const Value* object) {
    return byObject_.lookup({access.region, object}).latestWithoutBase(address.base);
  };
  return std::max(latestIn(address.object), latestIn(nullptr));
}

Value* KnownMemory::find(const Access& access, Type* type) const {
  const Address& address = access.address;
  const Time hazard = lastHazard(access);
  const Fact cell = cells_.lookup({address.base, address.offset});
  const Fact clear = clears_.lookup(address.object);
  const auto holds = [&](const Fact& fact) {
    return fact.time > hazard && scopes_.isActive(fact.scope);
  };

  if (cell.time > clear.time) {
    const bool applies = cell.diverted == nullptr || cell.diverted == access.diverted;
    return holds(cell) && applies && cell.value->getType() == type ? cell.value : nullptr;
  }
  if (!address.isStatic) return nullptr;
  if (holds(clear)) return Constant::getNullValue(type);
  const bool isUntouched =
      hazard == 0 && clear.time == 0 && !changedRegions_.contains(access.region);
  if (isUntouched && isa<GlobalVariable>(address.object)) {
    return initialValue(*address.object, address.offset, type);
  }
  return nullptr;
}

void KnownMemory::loaded(const Access& access, Value* value) {
  cells_[{access.address.base, access.address.offset}] = {value, access.diverted, scopes_.current(),
                                                          ++now_};
}

void KnownMemory::stored(const Access& access, Value* value) {
  ++now_;
  byRegion_[access.region].add(access.address.base, now_);
  byObject_[{access.region, access.address.object}].add(access.address.base, now_);
  loaded(access, value);
}

void KnownMemory::cleared(const Value* object) {
  lastClear_ = ++now_;
  clears_[object] = {nullptr, nullptr, scopes_.current(), now_};
}

void KnownMemory::forget(unsigned region) {
  constexpr unsigned kNoBase = 0;
  ++now_;
  byRegion_[region].add(kNoBase, now_);
  byObject_[{region, nullptr}].add(kNoBase, now_);
}

}  // namespace secc::middle
