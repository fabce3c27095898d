//===- Remark.h - What the report says --------------------------*- C++ -*-===//

#ifndef ACCC_IR_REMARK_H
#define ACCC_IR_REMARK_H

#include "IR/Message.h"

namespace accc::ir {

/// A place in the user's source. Line 0 marks code that accc made up.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  bool operator==(const Location &) const = default;
};

/// A piece of the user's text that a remark points at.
struct Mark {
  /// Its line; it begins at this column or further right.
  Location Where;
  std::string Spelling;
  /// "'a[i]' is written here"
  Message Label = {};
  /// It is assigned to, and so is the first of its like in the statement.
  bool Written = false;
};

/// How an array crosses to a device.
enum class Direction { In, Out, Both };
/// `copyin`, `copyout` or `copy`.
const char *clauseOf(Direction Moves);

struct Remark {
  Location Where;
  Message Says;
  std::vector<Remark> Details = {};
  /// The two ends of a dependence, the earlier first.
  std::vector<Mark> Ends = {};
  /// The iterations between those ends, or 0 if that is no constant.
  unsigned Distance = 0;
  /// For a remedy: the directive to put on the loop at Where.
  std::string Directive = {};
  /// If that is a `loop` directive: its clauses, each after a space.
  std::string LoopClauses = {};
  /// One of them is `independent`.
  bool Vouches = false;

  RemarkKind kind() const { return Says.row().Kind; }
  bool is(const MessageRow &Row) const { return Says.is(Row); }
  std::string text() const { return Says.text(); }
};

/// \p Says, with a cause and a remedy at the same place.
Remark explained(const Location &Where, Message Says, Message Cause,
                 Message Remedy);

} // namespace accc::ir

#endif // ACCC_IR_REMARK_H
