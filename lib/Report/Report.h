//===- Report.h - Printing what was decided ---------------------*- C++ -*-===//

#ifndef ACCC_REPORT_REPORT_H
#define ACCC_REPORT_REPORT_H

#include "IR/ProgramText.h"
#include "IR/Remark.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace accc::report {

struct Profile;

/// An array that a region needs on the device.
struct Movement {
  std::string Name;
  ir::Direction Moves;
  /// In each direction, as `8*n`. Empty if only the launch can tell.
  std::string Bytes;
};

/// One compute construct in one function or instantiation.
struct RegionReport {
  ir::Location Where;
  std::string Function;
  bool Offloaded = false;
  std::vector<ir::Remark> Remarks = {};
  std::vector<Movement> Arrays = {};
  /// OpenCL C, if there is any.
  ir::ProgramText Gpu = {}, Cpu = {};
};

/// A place where a directive would pay.
struct Suggestion {
  std::string Function;
  /// A Verdict for a loop, a Refusal for one that needs the user's promise, or
  /// a Transfer for a data region. Its remedies hold the directives.
  ir::Remark Advice;
  /// Of a loop: operations for each byte that it would move.
  double WorkPerByte = 0;
};

/// All that one command has to tell.
struct Findings {
  std::vector<RegionReport> Regions;
  /// The best first.
  std::vector<Suggestion> Suggestions;
  const Profile *Measured = nullptr;
};

/// Whether they differ in nothing but their columns.
bool sayTheSame(const ir::Remark &A, const ir::Remark &B);

/// Sorts the remarks by line, and puts those with no place at the directive.
void arrange(RegionReport &Region);

enum class Detail {
  Warnings, ///< Nothing else.
  Refusals, ///< -Mneginfo
  All,      ///< -Minfo=accel
};

/// Warnings are printed apart, at every level.
bool isShown(const ir::Remark &R, Detail Level);

/// In PGI's layout.
void printText(llvm::ArrayRef<RegionReport> Regions, Detail Level,
               llvm::raw_ostream &Out);

/// How remarks are printed in Clang's layout.
struct CaretStyle {
  /// Warnings are left to printText.
  Detail Level = Detail::Warnings;
  bool ParseableFixes = false;
  /// Unless it is set, a terminal gets colours.
  std::optional<bool> Colours = {};
};

// These read the source files that the remarks name.
void printCarets(llvm::ArrayRef<RegionReport> Regions, const CaretStyle &Style,
                 llvm::raw_ostream &Out);
void printCarets(llvm::ArrayRef<Suggestion> Suggestions,
                 const CaretStyle &Style, llvm::raw_ostream &Out);
void printJson(const Findings &All, llvm::raw_ostream &Out);
void printSarif(const Findings &All, llvm::raw_ostream &Out);
void printHtml(const Findings &All, llvm::raw_ostream &Out);

/// `transfer`, `refusal`, and so on.
llvm::StringRef nameOf(ir::RemarkKind Kind);

/// Paths and source text may be in any encoding.
std::string asUtf8(llvm::StringRef Bytes);

} // namespace accc::report

#endif // ACCC_REPORT_REPORT_H
