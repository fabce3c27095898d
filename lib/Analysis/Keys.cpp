//===- Keys.cpp - Expressions as the keys of tables -----------------------===//

#include "Analysis/Keys.h"

#include "Analysis/Accesses.h"

#include "llvm/Support/LEB128.h"

#include <bit>

using namespace accc::ir;

namespace accc::analysis {

/// \p Number stands for a variable or an array, or for null.
static std::string encode(llvm::ArrayRef<ExprRef> Exprs,
                          llvm::function_ref<int64_t(const void *)> Number) {
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  auto Add = [&](const ExprRef &N) {
    int64_t Fields[] = {static_cast<int>(N->Kind) << 8 |
                            static_cast<int>(N->Ty),
                        static_cast<int64_t>(N->Ops.size()),
                        Number(N->Variable),
                        Number(N->Memory),
                        static_cast<int>(N->Callee),
                        N->Int ^ std::bit_cast<int64_t>(N->Float)};
    for (int64_t Field : Fields)
      llvm::encodeSLEB128(Field, Out);
  };
  for (const ExprRef &E : Exprs)
    if (E)
      forEachNode(E, Add);
  return Key;
}

std::string keyOf(llvm::ArrayRef<ExprRef> Exprs) {
  return encode(
      Exprs, [](const void *Name) { return reinterpret_cast<intptr_t>(Name); });
}

std::string keyOf(const Access &A) {
  return keyOf(A.Place) + keyOf(A.Reach.conditions());
}

std::string formOf(llvm::ArrayRef<ExprRef> Exprs) {
  llvm::SmallDenseMap<const void *, int64_t, 16> Names = {{nullptr, 0}};
  return encode(Exprs, [&](const void *Name) {
    return Names.try_emplace(Name, Names.size()).first->second;
  });
}

} // namespace accc::analysis
