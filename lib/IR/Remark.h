//===- Remark.h - What the report says --------------------------*- C++ -*-===//

#ifndef ACCC_IR_REMARK_H
#define ACCC_IR_REMARK_H

#include <string>
#include <vector>

namespace accc::ir {

/// A place in the user's source. Line 0 marks code that accc made up.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  bool operator==(const Location &) const = default;
};

enum class RemarkKind {
  Transfer, ///< "Generating copyin(b[0:n])"
  Test,     ///< A fact that is checked at launch.
  Verdict,  ///< "Loop is parallelizable"
  Refusal,  ///< Why something stays sequential; all that -Mneginfo prints.
  Kernel,   ///< "Accelerator kernel generated", with its loops as details.
  Schedule, ///< A mapping, tile, reduction or transformation.
  Cause,    ///< Under a refusal: an access or call that is in the way.
  Remedy,   ///< Under a refusal: the change that would lift it.
  Warning,  ///< Printed even when no report was asked for.
};

/// A piece of the user's text that a remark points at.
struct Mark {
  /// Its line; it begins at this column or further right.
  Location Where;
  std::string Spelling;
  /// "written here"
  std::string Label;
  /// It is assigned to, and so is the first of its like in the statement.
  bool Written = false;
};

struct Remark {
  RemarkKind Kind;
  Location Where;
  std::string Text;
  std::vector<Remark> Details = {};
  /// The two ends of a dependence, the earlier first.
  std::vector<Mark> Ends = {};
  /// The iterations between those ends, or 0 if that is no constant.
  unsigned Distance = 0;
  /// For a remedy: the directive to put on the loop at Where.
  std::string Directive = {};
};

} // namespace accc::ir

#endif // ACCC_IR_REMARK_H
