//===- Job.h - A region on its way through the passes -----------*- C++ -*-===//

#ifndef ACCC_TOOL_JOB_H
#define ACCC_TOOL_JOB_H

#include "Concessions.h"
#include "Pipeline.h"

#include "CodeGen/CodeGen.h"
#include "Frontend/ProgressLines.h"
#include "Normalize/Normalize.h"
#include "Schedule/RareBranches.h"
#include "Schedule/Schedule.h"

namespace accc::tool {

/// What a region's kernels may leave to the host.
struct Attempt {
  norm::RareObstacles Rare = norm::RareObstacles::Trap;
  const frontend::ProgressLines *Progress = nullptr;
  /// The region is split if it has an obstacle; see Concessions.h.
  bool MaySplit = false;
  /// The region stays with OpenMP unless these are parallel.
  std::vector<ir::Location> SharedLoops = {};
};

/// One region, between the passes.
struct Job {
  const Options &Opts;
  /// Empty for a trial.
  std::string Symbol;
  /// Gives the raw IR.
  llvm::function_ref<ir::Region()> Lower;
  /// The name of the source that is being compiled.
  llvm::StringRef Source = {};
  bool IsImplied = false;
  Attempt Tries = {};
  norm::Following Follows = norm::Following::WhereNeeded;
  bool GuessesAliases = true;

  size_t PassesDone = 0;
  ir::Region Region = {};
  std::optional<link::Fragment> Waiting = {};
  Allocations Heap = {};
  Walks Walked = {};
  bool HasRareBranches = false;
  /// The host's run of it could take other branches than the kernels do.
  bool AsksDevice = false;
  std::vector<schedule::RareBranch> RareBranches = {};
  schedule::Plan Plan = {};
  codegen::Code Code = {};
  /// The plan for a run in which the rows of Plan cannot be found, or its guess
  /// of aliases is wrong, if any.
  std::string Otherwise = {}, OtherCode = {};
  norm::Outcome Normalized = {};
  /// What went wrong in accc itself.
  std::string Fault = {};
};

/// From the first of these passes up to the second, none calls Job::Lower.
inline constexpr llvm::StringLiteral AfterLowering = "await-routines",
                                     NextLowering = "plan-otherwise";

/// Goes on from the last pass that has run, and stops before the one \p Until.
void runPasses(Job &J, llvm::StringRef Until = {});

/// Runs the passes that are left. A fault leaves the region on the host.
CompiledRegion compile(std::unique_ptr<Job> J, const ir::Location &Where);

} // namespace accc::tool

#endif // ACCC_TOOL_JOB_H
