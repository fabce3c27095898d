//===- Directive.h - Parsed directives of both dialects ---------*- C++ -*-===//
//
// PGI's spellings and OpenACC's older ones are folded into these kinds.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_DIRECTIVE_H
#define ACCC_FRONTEND_DIRECTIVE_H

#include "IR/Stmt.h"

#include "clang/Basic/SourceLocation.h"

#include <optional>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace accc::frontend {

enum class DirectiveKind {
  Parallel,
  Serial,
  Kernels,
  Loop,
  Data,
  EnterData,
  ExitData,
  HostData,
  Update,
  Wait,
  Atomic,
  Cache,
  Declare,
  Routine,
  Init,
  Shutdown,
  Set,
};

enum class ClauseKind {
#define CLAUSE(Kind, ...) Kind,
#include "Frontend/Clauses.def"
};

/// An expression inside a directive.
struct Operand {
  /// With macros expanded, fit to stand in the host source. Empty if left out.
  std::string Text;
  /// Checked by Sema, and instantiated with its template. Null if left out, or
  /// for a `*`.
  const clang::Expr *Value = nullptr;
  /// The word before a colon: `num`, `static`, `dim`, `force`, `devnum`.
  std::string Label = {};
  /// Its place among the expressions of the directive's carrier.
  std::optional<unsigned> Slot = {};
};

enum class RangeRule {
  ByDirective,
  Inclusive,
  Length,
  /// As Length, and a data clause reads `x[n]` as `x[0:n]`.
  Counts
};

/// `[First:Second]`; Second is a length, or under PGI's rule the last index.
struct Range {
  Operand First;
  Operand Second;
};

/// An item of a variable list: `x`, `p->s`, `a[0:n][0:m]`.
struct Section {
  Operand Base;
  std::vector<Range> Ranges;
  clang::SourceLocation Where;
  /// As written, for reports.
  std::string Text;

  /// For a parameter that is declared as an array, the expression in its first
  /// brackets. Otherwise empty.
  std::string declaredLength() const;
};

struct Clause {
  ClauseKind Kind;
  clang::SourceLocation Where;
  std::vector<Section> Sections = {};
  std::vector<Operand> Args = {};
  /// Bare words: `zero`, `readonly`, `none`, `present`, device types.
  std::vector<std::string> Words = {};
  std::optional<ir::ReductionOp> Operator = {};
};

struct Directive {
  DirectiveKind Kind;
  /// A compute construct with `loop` or `for`.
  bool Combined = false;
  /// Second ends of ranges are last indices.
  bool InclusiveRanges = false;
  clang::SourceLocation Where;
  /// Only those that apply to accc's devices, after `device_type`.
  std::vector<Clause> Clauses;
  /// A `cache` that stands between a loop or construct and its bare body.
  bool LeadsBody = false;
  /// Written in PGI's words.
  bool Pgi = false;
  /// Nobody wrote it: its loop belongs to a split region. Entry is the loop's.
  bool Implied = false;
  /// The function that a `routine` names, if it names one.
  std::string Name = {};
  /// Its place in the SourceLog, which is the same in every instantiation.
  size_t Entry = 0;
  /// The text of each operand, by Operand::Slot.
  std::vector<std::string> Mentioned = {};

  bool isCompute() const {
    return Kind == DirectiveKind::Parallel || Kind == DirectiveKind::Serial ||
           Kind == DirectiveKind::Kernels;
  }
  bool isLoop() const { return Combined || Kind == DirectiveKind::Loop; }
  bool governsStatement() const {
    return isCompute() || isLoop() || Kind == DirectiveKind::Data ||
           Kind == DirectiveKind::HostData || Kind == DirectiveKind::Atomic ||
           LeadsBody;
  }

  const Clause *find(ClauseKind Wanted) const {
    for (const Clause &C : Clauses)
      if (C.Kind == Wanted)
        return &C;
    return nullptr;
  }
};

/// A directive in one function or template instantiation, with its operands.
struct Construct {
  Directive Pragma;
  /// The statement that it governs. Null if it stands alone.
  const clang::Stmt *Governed = nullptr;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_DIRECTIVE_H
