//===- Ranges.cpp - The ranges of a clause, written as C ------------------===//

#include "Rewrite/Ranges.h"

#include "Rewrite/Text.h"

using namespace llvm;

namespace accc::rewrite {

static std::string asInteger(StringRef Expression) {
  if (int Small = 0; !Expression.getAsInteger(10, Small))
    return Expression.str();
  return "(accc_int)" + parenthesize(Expression);
}

std::string firstOf(const frontend::Range &R) {
  return R.First.Text.empty() ? "0" : asInteger(R.First.Text);
}

std::string lengthOf(const frontend::Range &R, bool Inclusive,
                     StringRef Whole) {
  if (R.Second.Text.empty())
    return asInteger(Whole) + " - " + firstOf(R);
  return asInteger(R.Second.Text) + (Inclusive ? " + 1 - " + firstOf(R) : "");
}

} // namespace accc::rewrite
