//===- Sorts.cpp - Sorts as loops -----------------------------------------===//

#include "IR/Sorts.h"

#include "IR/Build.h"
#include "IR/Edit.h"

namespace accc::ir {

namespace {

class MergeSortWriter {
public:
  MergeSortWriter(const SortedElements &Elements, const Location &Where,
                  Symbols &Names)
      : Elements(Elements), Count(Elements.Count), Where(Where), Names(Names) {}

  Body write() {
    Body Out;
    ExprRef Width = define("width", i64(1), Out);
    Body Passes = {mergeRuns(SortedElements::Data, Width),
                   mergeRuns(SortedElements::Buffer, Width * 2),
                   assign(Width, Width * 4)};
    Out.push_back({While{lt(Width, Count), std::move(Passes)}, Where});
    return Out;
  }

private:
  Stmt assign(const ExprRef &Variable, const ExprRef &Value) const {
    return {Assign{asVar(Variable), Value}, Where};
  }

  ExprRef define(std::string Name, const ExprRef &Value, Body &Out) {
    const Var *V = Names.makeVar(std::move(Name), Value->Ty);
    append(Out, {{Declare{V}, Where}, assign(use(V), Value)});
    return use(V);
  }

  /// Merges neighbouring sorted runs of \p Width elements, a power of two. Each
  /// element finds its own place, by a binary search in the other run.
  Stmt mergeRuns(SortedElements::Side From, const ExprRef &Width) {
    const Var *Counter = Names.makeVar("k", Type::I64);
    ExprRef Own = use(Counter);
    ExprRef OwnRun = binary(Op::BitAnd, Own, unary(Op::Neg, Width));
    ExprRef IsLeft = eq(binary(Op::BitAnd, Own, Width), i64(0));
    ExprRef OtherRun = minOf(binary(Op::BitXor, OwnRun, Width), Count);
    Body Out, Halve;
    ExprRef Low = define("low", OtherRun, Out);
    ExprRef High = define("high", minOf(OtherRun + Width, Count), Out);

    ExprRef Middle = binary(Op::Shr, Low + High, i64(1));
    // Asking `right < left` keeps equal elements in their order.
    ExprRef Swapped = Elements.IsLess(
        From, clampedIndex(select(IsLeft, Middle, Own), Count),
        clampedIndex(select(IsLeft, Own, Middle), Count), Halve);
    Halve.push_back({If{eq(Swapped, IsLeft),
                        {assign(Low, Middle + 1)},
                        {assign(High, Middle)}},
                     Where});
    Out.push_back({While{lt(Low, High), std::move(Halve)}, Where});

    ExprRef Target = select(IsLeft, Own, Own - Width) + (Low - OtherRun);
    append(Out, Elements.Move(From, Own, clampedIndex(Target, Count)));
    return {For{Counter, i64(0), Count, std::move(Out), {.Independent = true}},
            Where};
  }

  const SortedElements &Elements;
  const ExprRef &Count;
  const Location &Where;
  Symbols &Names;
};

} // namespace

Body mergeSort(const SortedElements &Elements, const Location &Where,
               Symbols &Names) {
  return MergeSortWriter(Elements, Where, Names).write();
}

static Body mergeSort(const Sort &Keys, const Location &Where, Symbols &Names) {
  using Side = SortedElements::Side;
  Type Ty = Keys.Key->Ty;
  Array *Buffer = Names.makeArray(SortBufferName, Storage::Private);
  Buffer->ElementBytes = sizeOf(Ty);
  Buffer->Bytes = Keys.Count * sizeOf(Ty);
  auto At = [&](bool InBuffer, const ExprRef &Index) {
    return InBuffer ? load(Ty, Buffer, Index * sizeOf(Ty)) : keyAt(Keys, Index);
  };
  auto IsLess = [&](Side In, const ExprRef &A, const ExprRef &B, Body &) {
    bool InBuffer = In == Side::Buffer;
    return lt(At(InBuffer, Keys.Descends ? B : A),
              At(InBuffer, Keys.Descends ? A : B));
  };
  auto Move = [&](Side From, const ExprRef &Index, const ExprRef &Target) {
    bool InBuffer = From == Side::Buffer;
    return Body{{Store{At(!InBuffer, Target), At(InBuffer, Index)}}};
  };
  Body Out = {{Declare{.Memory = Buffer}}};
  append(Out, mergeSort({Keys.Count, IsLess, Move}, {}, Names));
  // The report is to show one loop for a sort: its first pass.
  Out.back().as<While>()->Stmts.front().Where = Where;
  return Out;
}

Body withMergeSorts(Body List, Symbols &Names) {
  expandStmts(List, [&](Stmt &S, Body &Out) {
    if (const auto *Keys = S.as<Sort>())
      append(Out, mergeSort(*Keys, S.Where, Names));
    else
      Out.push_back(std::move(S));
  });
  return List;
}

ExprRef keyAt(const Sort &Keys, const ExprRef &Index) {
  return substitute(Keys.Key, {{Keys.Index, Index}});
}

bool anyOperation(Stmts List, llvm::function_ref<bool(const Expr &)> Test) {
  return anyStmt(List, [&](const Stmt &S) {
    const auto *Keys = S.as<Sort>();
    return (Keys && Test(*lt(Keys->Key, Keys->Key))) ||
           llvm::any_of(exprsOf(S),
                        [&](const ExprRef &E) { return anyNode(E, Test); });
  });
}

Stmt loopOverKeys(const Stmt &S) {
  const Sort &Keys = *S.as<Sort>();
  Stmt Update = {Store{Keys.Key, Keys.Key}, S.Where};
  return {For{Keys.Index, i64(0), Keys.Count, {Update}}, S.Where};
}

} // namespace accc::ir
