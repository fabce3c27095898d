//===- Text.cpp - The report in PGI's layout ------------------------------===//

#include "Report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {
namespace {

/// Where line numbers end: those of remarks, and those of a kernel's loops.
constexpr unsigned RemarkColumn = 7;
constexpr unsigned LoopColumn = 11;

class TextPrinter {
public:
  explicit TextPrinter(raw_ostream &Out) : Out(Out) {}

  void print(const RegionReport &Region, const Remark &R) {
    // Instantiations may share a name, and then follow each other.
    const RegionReport *Before = std::exchange(Current, &Region);
    if (!Before || Before->Function != Region.Function ||
        (Before != &Region && Before->Where == Region.Where)) {
      Out << Region.Function << ":\n";
      Last = {};
    }
    printNumbered(R, RemarkColumn, Last);
    ir::Location LastLoop;
    for (const Remark &Detail : R.Details) {
      if (R.kind() != RemarkKind::Kernel) {
        printIndented(Detail, R, RemarkColumn + 4);
        continue;
      }
      printNumbered(Detail, LoopColumn, LastLoop);
      for (const Remark &Note : Detail.Details)
        printIndented(Note, Detail, LoopColumn + 2);
    }
  }

private:
  /// A line's number is printed once for the remarks that share it.
  void printNumbered(const Remark &R, unsigned Column, ir::Location &Previous) {
    const ir::Location &Where = R.Where;
    if (Where.Line == 0 ||
        (Where.Line == Previous.Line && Where.File == Previous.File)) {
      Out.indent(Column + 2);
    } else {
      Out << format_decimal(Where.Line, Column) << ", ";
      Previous = Where;
    }
    Out << R.text();
    if (isElsewhere(Where))
      Out << " (in " << Where.File << ")";
    Out << '\n';
  }

  void printIndented(const Remark &R, const Remark &Parent, unsigned Margin) {
    Out.indent(Margin) << R.text();
    if (R.kind() == RemarkKind::Cause && R.Where.Line != 0) {
      if (isElsewhere(R.Where))
        Out << " (" << R.Where.File << ':' << R.Where.Line << ')';
      else if (R.Where.Line != Parent.Where.Line)
        Out << " (line " << R.Where.Line << ')';
    }
    Out << '\n';
    for (const Remark &Detail : R.Details)
      printIndented(Detail, R, Margin + 2);
  }

  bool isElsewhere(const ir::Location &Where) const {
    return !Where.File.empty() && Where.File != Current->Where.File;
  }

  raw_ostream &Out;
  const RegionReport *Current = nullptr;
  ir::Location Last;
};

void printWarning(const Remark &R, raw_ostream &Out) {
  Out << R.Where.File << ':' << R.Where.Line << ": warning: " << R.text()
      << '\n';
  for (const Remark &Detail : R.Details)
    Out.indent(2) << Detail.text() << '\n';
}

} // namespace

void printText(ArrayRef<RegionReport> Regions, Detail Level, raw_ostream &Out) {
  for (const RegionReport &Region : Regions)
    for (const Remark &R : Region.Remarks)
      if (R.kind() == RemarkKind::Warning)
        printWarning(R, Out);
  TextPrinter Printer(Out);
  for (const RegionReport &Region : Regions)
    for (const Remark &R : Region.Remarks)
      if (isShown(R, Level))
        Printer.print(Region, R);
}

} // namespace accc::report
