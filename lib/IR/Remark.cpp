//===- Remark.cpp - What the report says ----------------------------------===//

#include "IR/Remark.h"

namespace accc::ir {

const char *clauseOf(Direction Moves) {
  return Moves == Direction::In    ? "copyin"
         : Moves == Direction::Out ? "copyout"
                                   : "copy";
}

Remark explained(const Location &Where, Message Says, Message Cause,
                 Message Remedy) {
  return {Where,
          std::move(Says),
          {{Where, std::move(Cause)}, {Where, std::move(Remedy)}}};
}

} // namespace accc::ir
