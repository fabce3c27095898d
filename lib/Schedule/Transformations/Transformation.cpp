//===- Transformation.cpp - Other code with the effect of a loop ----------===//

#include "Schedule/Transformations/Transformation.h"

#include "IR/Messages.h"

namespace accc::schedule {

llvm::ArrayRef<Transformation> transformations() {
  static constexpr Transformation Table[] = {
#define TRANSFORMATION(Function, When, Remark)                                 \
  {#Function, Stage::When, Function, Remark},
#include "Schedule/Transformations/Transformations.def"
  };
  return Table;
}

} // namespace accc::schedule
