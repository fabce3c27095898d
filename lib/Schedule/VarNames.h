//===- VarNames.h - The user's names of variables ---------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_VARNAMES_H
#define ACCC_SCHEDULE_VARNAMES_H

#include "IR/Expr.h"

namespace accc::schedule {

/// Normalize names the parts of a pointer `p#tag` and `p#row`.
inline std::string nameOf(const ir::Var *V) {
  return V->Name.substr(0, V->Name.find('#'));
}
inline bool picksArray(const ir::Var *V) { return V->Name.ends_with("#tag"); }

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_VARNAMES_H
