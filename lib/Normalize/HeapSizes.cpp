//===- HeapSizes.cpp - How large the arrays for blocks are ----------------===//

#include "Normalize/Heap.h"
#include "Normalize/Requirements.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include <numeric>

namespace accc::norm {

constexpr int64_t FirstBlockBytes = 4096;

ExprRef growingSize(Context &C, int64_t FirstBytes) {
  auto Room = llvm::find_if(C.R.Entry, [](const Input &In) {
    return In.Value->Callee == Intrinsic::Room;
  });
  return use(Room != C.R.Entry.end()
                 ? Room->Target
                 : C.addInput("room", call(Type::I64, Intrinsic::Room))) *
         FirstBytes;
}

static ExprRef padded(const ExprRef &Bytes) {
  return alignedBlock(minOf(maxOf(Bytes, i64(1)), i64(MostBlockBytes)));
}

/// Until sizeHeap, an opaque number stands for the size.
ExprRef fitBlock(Array *Memory, const ExprRef &Bytes, int64_t Number) {
  if (std::optional<int64_t> Known = asInt(Bytes);
      Known && *Known >= 0 && *Known <= MostBlockBytes && !Memory->Bytes) {
    Memory->Bytes = padded(i64(*Known));
    return boolean(false);
  }
  ExprRef Least = Memory->Bytes ? Memory->Bytes : i64(0);
  Memory->Bytes = asInt(Least) ? call(Type::I64, Intrinsic::Opaque,
                                      {Least + (Number << 32)})
                               : Least;
  return call(Type::Bool, Intrinsic::Exceeds, {Memory->Bytes, Bytes});
}

/// Whether the launch can test that \p Count stays within [0, \p Most].
static bool isModest(Context &C, const ExprRef &Count, int64_t Most,
                     llvm::ArrayRef<LoopRange> Enclosing,
                     const Location &Where) {
  Requirements Needs(C, Enclosing, Where);
  // The user counts elements, not bytes.
  Polynomial Sum = Polynomial::linear(Count);
  int64_t Unit =
      std::max<int64_t>(std::gcd(Sum.stride(), Sum.constantTerm()), 1);
  ExprRef Units = Sum.dividedBy(Unit)->toExpr();
  if (!Needs.atLeast(Units, 0) || !Needs.atMost(Units, Most / Unit))
    return false;
  Needs.commit();
  return true;
}

static ExprRef asSigned(const ExprRef &Count) {
  return asOffset(simplified(cast(Type::I64, Count)));
}

bool sizeHeap(Context &C) {
  std::map<int64_t, Array *> Unsized;
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    const Array *Memory = S.is<Declare>() ? S.as<Declare>()->Memory : nullptr;
    if (Memory && Memory->Bytes && Memory->Bytes->Callee == Intrinsic::Opaque)
      Unsized[Memory->Bytes->Ops[0]->Int] = const_cast<Array *>(Memory);
  });
  for (auto [Key, Memory] : Unsized)
    Memory->Bytes = padded(i64(Key & UINT32_MAX));
  auto IsInput = [&](const ExprRef &E) { return C.isKnownAtEntry(E); };
  bool Changed =
      editInLoops(C.R.Stmts, [&](Stmt &S, llvm::ArrayRef<LoopRange> Enclosing) {
        auto Decide = [&](const ExprRef &Node) {
          if (Node->Callee != Intrinsic::Exceeds)
            return Node;
          auto Found = Unsized.find(Node->Ops[0]->Ops[0]->Int);
          ExprRef Bytes = asSigned(Node->Ops[1]), IsFull = boolean(false);
          ExprRef Most =
              Intervals(Enclosing, Intervals::Leaves::Inputs, IsInput)
                  .bound(Bytes, true);
          if (Most && isModest(C, Bytes, MostBlockBytes, Enclosing, S.Where)) {
            Most = padded(Most);
          } else {
            Most =
                use(C.addInput("block_bytes", growingSize(C, FirstBlockBytes)));
            IsFull = lt(cast(Type::U64, Most), Node->Ops[1]);
          }
          // An array that nothing reads is gone.
          if (Found != Unsized.end())
            if (ExprRef &Size = Found->second->Bytes; !same(Size, Most))
              Size = asInt(Size) == BlockAlignment ? Most : maxOf(Size, Most);
          return IsFull;
        };
        bool Decided = false;
        for (ExprRef *E : exprsOf(S))
          Decided |= replaceExpr(*E, rewrite(*E, Decide));
        return Decided;
      });
  // Without these error branches, the kernels may need no checks at all.
  if (Changed)
    editInLoops(C.R.Stmts, [&](Stmt &S, llvm::ArrayRef<LoopRange> Enclosing) {
      ExprRef Count = countTestedBy(S);
      if (Count && isModest(C, asSigned(Count), INT32_MAX, Enclosing, S.Where))
        S.as<If>()->Condition = boolean(false);
      return false;
    });
  return Changed || !Unsized.empty();
}

} // namespace accc::norm
