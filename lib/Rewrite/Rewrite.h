//===- Rewrite.h - Host source that calls the runtime -----------*- C++ -*-===//

#ifndef ACCC_REWRITE_REWRITE_H
#define ACCC_REWRITE_REWRITE_H

#include "Frontend/Reader.h"
#include "Link/Module.h"
#include "Rewrite/Editor.h"

namespace accc::rewrite {

/// The outcome for one compute construct in one instantiation.
struct PlannedRegion {
  const frontend::Site *Where = nullptr;
  std::string Symbol;
  std::vector<ir::Capture> Captures = {};
  /// Defines the accc_plan Symbol. If it is empty, Obstacle says why.
  std::string Code = {};
  std::string Obstacle = {};
  bool ReadsClosure = false;
  /// For a region that is planned at link time, the function that starts it.
  std::string Start = {};
  /// As in schedule::Plan.
  std::vector<ir::Location> VectorSums = {};
  /// Whether it may set errno and the floating flags; see StatusTests.h.
  unsigned Statuses = 0;
  /// It runs on the host, and the implied regions that it meets run as kernels.
  bool IsSplit = false;
  /// For an implied region: other instantiations share its text, and may have
  /// no plan.
  bool HasTwins = false;
  /// As in schedule::Plan: it has an error branch, for one.
  bool Undoable = false;
  /// Its kernels leave out branches that the host's run may take.
  bool HasRareBranches = false;
  /// They leave out progress lines too. The host prints those, and skips what
  /// lies between these entries.
  std::optional<std::pair<size_t, size_t>> RestOfLoop = {};

  bool isImplied() const { return Where && Where->What.Pragma.Implied; }
  bool staysOnHost() const { return Code.empty() && Start.empty(); }
  /// Whether the host's run of it may make calls that kernels cannot.
  bool mayCallOut() const {
    return Code.empty() || Undoable || HasRareBranches || !Start.empty();
  }
};

struct ExportedRoutine {
  std::string HostFunction;
  std::vector<ir::Capture> Captures;
};

/// What the object file offers to linking.
struct Exports {
  link::Module Module;
  std::vector<ExportedRoutine> Routines = {};
};

struct Options {
  /// What the names of the source's headers begin with.
  std::string HeaderStem;
  frontend::RangeRule Ranges = frontend::RangeRule::ByDirective;
  /// One statement to a line. Otherwise all that stands for a directive is on
  /// the directive's line, as a debugger should see it.
  bool Readable = false;
  bool Profile = false;
  bool Managed = false;
  bool Multicore = false;
  /// Macros, as NAME=VALUE, that the source needs if it is built without accc.
  std::vector<std::string> Macros = {};
};

struct HostSource {
  std::string Text;
  /// One with the plans and their kernels, and the user's that were edited.
  Files Headers;
  /// Where the user's edited files are, unless the flags search there.
  std::vector<std::string> Folders;
  /// It includes the headers that the flags name, so those flags must go.
  bool HoldsForcedHeaders = false;
};

/// \p Plans has one entry for each site of a compute construct, and for
/// each implied region.
HostSource rewrite(const frontend::Unit &U, llvm::ArrayRef<PlannedRegion> Plans,
                   const Exports &Offered, const Options &Opts);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_REWRITE_H
