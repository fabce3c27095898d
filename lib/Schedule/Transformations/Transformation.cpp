//===- Transformation.cpp - Other code with the effect of a loop ----------===//

#include "Schedule/Transformations/Transformation.h"

#include "IR/Messages.h"

using namespace accc::ir;

namespace accc::schedule {

llvm::ArrayRef<Transformation> transformations() {
  static constexpr Transformation Table[] = {
#define TRANSFORMATION(Function, When, Remark)                                 \
  {#Function, Stage::When, Function, Remark},
#include "Schedule/Transformations/Transformations.def"
  };
  return Table;
}

bool isPlainNest(const Stmt &S) {
  return !anyStmt(S, [](const Stmt &Part) {
    return !Part.is<For>() && !Part.is<If>() && !Part.is<Store>() &&
           !Part.is<Assign>() && !Part.is<Declare>();
  });
}

} // namespace accc::schedule
