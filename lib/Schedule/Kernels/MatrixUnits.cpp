//===- MatrixUnits.cpp - A tile on a GPU's matrix units -------------------===//

#include "Schedule/Kernels/MatrixUnits.h"

using namespace accc::ir;

namespace accc::schedule {

constexpr int X = 0, Y = 1;

MatrixUnits::MatrixUnits(Builder &Out, const TileShape &Shape,
                         const ExprRef &Item)
    : Out(Out), Shape(Shape) {
  auto Position = [&](const char *Name, const ExprRef &Value) {
    return Out.let(Name, cast(Type::I32, Value));
  };
  ExprRef WarpLeft =
      Position("warp_left", Item / Warp % 4 * (Shape.side(X) / 4));
  Quarter = Position("quarter", Item % 4);
  Place[X] = Position("column", WarpLeft + Quarter * 2);
  Place[Y] =
      Position("row", Item / 4 % 8 + Item / (4 * Warp) * (Shape.side(Y) / 2));
  FactorColumn =
      Position("factor_column", WarpLeft + cast(Type::I32, Item / 4 % 8));
}

void MatrixUnits::forEachFactor(
    int Along, const ExprRef &First,
    llvm::function_ref<void(const ExprRef &, const ExprRef &, const ExprRef &)>
        Inside) const {
  Out.unrolled("point", Shape.Points[Along] / Neighbours[Along],
               [&](const ExprRef &Number) {
                 Inside(Number, First + Quarter,
                        (Along == X ? FactorColumn : Place[Y]) +
                            Number * Apart[Along]);
               });
}

void MatrixUnits::multiply(
    const Array *Sums,
    llvm::function_ref<ExprRef(int, const ExprRef &)> Factor) const {
  Out.unrolled("y", Shape.Points[Y] / 2, [&](const ExprRef &Row) {
    Out.unrolled("x", Shape.Points[X] / 2, [&](const ExprRef &Column) {
      Effect Multiply = {Intrinsic::MultiplyTiles};
      for (int64_t Corner : {0, 1, 2, 3})
        Multiply.Args.push_back(
            element(Sums, Type::F64,
                    (Row * 2 + Corner / 2) * Shape.Points[X] + Column * 2 +
                        Corner % 2));
      Multiply.Args.insert(
          Multiply.Args.end(),
          {Factor(Y, Row * 2), Factor(Y, Row * 2 + 1), Factor(X, Column)});
      Out.add(std::move(Multiply));
    });
  });
}

} // namespace accc::schedule
