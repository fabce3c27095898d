//===- ForeignMemory.h - Device memory that others have made ----*- C++ -*-===//
//
// Under CUDA, a clause may name memory from cudaMalloc. The program may free it
// unseen, so the present table knows it only while a directive uses it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_FOREIGNMEMORY_H
#define ACCC_RUNTIME_DATA_FOREIGNMEMORY_H

#include "Data/PresentTable.h"

namespace accc::runtime {

/// While it lives, such blocks count as from acc_malloc.
class ForeignMemory {
public:
  /// For the blocks that the clauses of \p Directive point into. \p Target may
  /// be null.
  ForeignMemory(Device *Target, const accc_directive &Directive);
  ForeignMemory(Device &Target, std::initializer_list<Int> Addresses);
  ForeignMemory(ForeignMemory &&) = default;
  ~ForeignMemory();

private:
  void add(Int Address);

  Device *Target;
  std::vector<MappingRef> Blocks;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_FOREIGNMEMORY_H
