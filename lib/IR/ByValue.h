//===- ByValue.h - Members in place of a reference to them ------*- C++ -*-===//
//
//   trace(const Ray &ray)    becomes    trace(ray_x, ray_y, ...)
//
// A reference to a local object would keep that in a frame, and each read of it
// would have to ask whose. That is needless if nothing changes it meanwhile.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_BYVALUE_H
#define ACCC_IR_BYVALUE_H

#include "IR/Recursion.h"

#include "llvm/ADT/MapVector.h"

namespace accc::ir {

/// \p Bodies are functions that only \p First and they themselves call.
void passMembersByValue(Effect &First,
                        const llvm::MapVector<llvm::StringRef, Body *> &Bodies,
                        Symbols &Names);

} // namespace accc::ir

#endif // ACCC_IR_BYVALUE_H
