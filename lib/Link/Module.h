//===- Module.h - What an object file carries for linking -------*- C++ -*-===//
//
// A region that calls a routine of another file cannot be planned when its own
// file is compiled. Both files' objects carry raw IR in a section, and the
// region is planned when they are linked.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_LINK_MODULE_H
#define ACCC_LINK_MODULE_H

#include "IR/Region.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace accc::link {

constexpr llvm::StringRef SectionName = ".accc";

/// A region that waits for its routines, or a routine.
struct Fragment {
  /// A routine's own symbol.
  std::string Symbol;
  /// A function of the object, whose name changes with Code. A region's starts
  /// it, and is weak. A routine's gives the values of its captures.
  std::string HostFunction;
  /// A bit for each ir::ConstructKind whose regions this form of a routine
  /// serves. A region has that of its own kind.
  unsigned Kinds = 0;
  /// For each capture, the symbol of its global variable, if it is one.
  std::vector<std::string> Globals;
  std::string Code;
  /// The symbols of the routines that it calls.
  std::vector<std::string> Calls = {};

  // Of a region.
  /// How it runs if the link gives it no plan, and what the report says then.
  enum Fallback { OnHost, Split, InKernels } Otherwise = OnHost;
  std::vector<ir::Remark> SaidOtherwise = {};
  /// For an implied region, the line of its split region.
  unsigned ImpliedBy = 0;
  /// The host function of a region whose plan would leave it nothing to do.
  std::string StandsInFor = {};
  /// The split region that it is, or is implied by, has loops that do not wait.
  bool HasSureLoops = false;
  /// An obstacle would split it.
  bool MaySplit = false;
  /// Has a line if the host prints that loop's progress lines.
  ir::Location LoopWithProgress = {};
  /// OpenMP shares these out, so a plan serves only if it does so too.
  std::vector<ir::Location> SharedLoops = {};

  // Of a routine that the link has lowered. No object carries these.
  bool IsOnDemand = false;
  /// For each capture, a C expression that gives it in any file. Without one,
  /// only HostFunction does, which the object lacks so far.
  std::vector<std::string> FromOutside = {};
};

/// The flags that a file was compiled with, and that planning must honour.
struct Flags {
  bool FuseMultiplyAdd = true;
  bool ReorderFloats = true;
  bool SafePointers = false;
  bool RequireOffload = false;
  unsigned ReportDetail = 0;
  /// A schedule::Approximations.
  unsigned Approximate = 0;
};

struct Module {
  Flags CompiledWith;
  /// As in its file's Recipe.
  uint64_t Digest = 0;
  std::vector<Fragment> Regions = {};
  std::vector<Fragment> Routines = {};
};

constexpr unsigned bitOf(ir::ConstructKind Kind) {
  return 1U << static_cast<unsigned>(Kind);
}

std::vector<ir::ConstructKind> kindsIn(unsigned Bits);

/// The first of \p Modules that has the routine, and the routine; or nulls.
std::pair<const Module *, const Fragment *>
findRoutine(llvm::ArrayRef<Module> Modules, llvm::StringRef Symbol,
            ir::ConstructKind Caller);

/// Those of the routines of other files that \p R calls.
std::vector<std::string> symbolsCalledBy(const ir::Region &R);
/// Their names, for people.
std::string routinesCalledBy(const Fragment &Code);
std::string readableName(llvm::StringRef Symbol);

/// Both take the effects that name globals out of \p R. \p Identity tells the
/// region from those of other files.
Fragment packRegion(ir::Region &R, llvm::StringRef Identity);
Fragment packRoutine(ir::Region &R, llvm::StringRef Symbol);

/// Returns, for each capture, the symbol that an effect gave it.
std::vector<std::string> takeGlobals(ir::Region &R);

} // namespace accc::link

#endif // ACCC_LINK_MODULE_H
