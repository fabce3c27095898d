//===- Region.h - One execution of a compute construct ----------*- C++ -*-===//
//
// The launcher reads scalars, hands its arrays to map, launches kernels and
// writes scalars. Until the construct is complete, a refusal or a fault leaves
// it to the host, unless data that it needs has been changed in place.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_REGION_H
#define ACCC_RUNTIME_REGION_REGION_H

#include "Data/HostView.h"
#include "Region/Attachments.h"
#include "Region/Cost.h"
#include "Region/Scalars.h"
#include "Region/Stream.h"
#include "Support/Caller.h"
#include "Trace/Profile.h"
#include "Tuning/Trials.h"
#include "Verify/Replay.h"

#include <optional>

namespace accc::runtime {

class Region {
public:
  /// \p Target is null while the devices are unknown. \p Modes are those of the
  /// program's thread.
  Region(const accc_directive &Directive, const accc_plan &Plan,
         const Site &Where, int Async, Device *Target, FloatModes Modes);

  /// Returns whether the device ran the construct.
  bool run(const accc_int *Captures);
  /// Otherwise, readies the data for the host; null if it is ready as it is.
  /// The flags tell of deviceptr clauses, on the construct and around it.
  std::unique_ptr<HostView> leaveToHost(bool HasDevicePointers,
                                        bool SeesDevicePointers);
  /// Null unless the host runs it beside another thread's region.
  Loan::Share joinLoan() {
    return isLent() ? Target->Lent.share(Lock) : nullptr;
  }
  /// Whether kernels that met an error branch have written data of which no
  /// copy was kept. Only `parallel` lets them.
  bool hasSpoiledRows() const {
    return Launched && WritesRows && followsPointers() && TookErrorBranch;
  }
  /// Under ACCC_VERIFY: what the host's run is to be compared with, or null.
  std::unique_ptr<Comparison> takeComparison() { return std::move(Verified); }
  const char *cause() const { return Cause; }

  /// Runs \p Step unless the region has stopped; a fault in it stops the
  /// region.
  template <typename Function> void attempt(Function Step) {
    if (hasStopped())
      return;
    try {
      Step();
    } catch (const std::exception &Error) {
      Faulted = true;
      decline(explain(Error));
    }
  }
  bool hasStopped() const { return Cause || Restarts; }

  // For the functions of the same names in accc_runtime.h.
  void read(const char *Name, Span Bytes, char *To, unsigned Flags);
  bool isBounded(Int Address);
  bool isAttached(Int Address);
  void inspect(accc_array &Array);
  bool hasCopies() const;
  Span gapAround(Int Address) const {
    return tableOf(*Target).gapAround(Address);
  }
  Span probe(Span Bytes);
  bool hasMissed() const { return stateOf(Plan).HasMissed; }
  void steer(Int Bits) { Course.push_back(Bits); }
  void lookForMisses();
  void touchRow(const RowTouch &Row) { Rows.push_back(Row); }
  void weighEarly(accc_cost Cost);
  void map(std::span<accc_array> Arrays, const accc_cost &Cost);
  /// \p Why outlives the region.
  void declineFor(const char *Why);
  void decline(std::string Why);
  bool runsGpuProgram() const;
  unsigned deviceTypes() const { return Target ? Target->Info.types() : 0; }
  int computeUnits() const { return Target ? Target->Info.ComputeUnits : 1; }
  bool arraysOverlap() const { return ArraysOverlap; }
  int chooseWay(const Ways &Offered);
  int nextWay();
  bool tryKernels(int Items, Int LocalBytes);
  bool kernelsFitted();
  void pointAtEndCounter(accc_array &Array);
  void scratch(accc_array &Array, Int Bytes);
  void startNest(int Nest, Span Iterations, double Width);
  bool nextChunk();
  Span chunk() const { return Chunks ? Chunks->current() : WholeNest; }
  void launch(int Kernel, int Line, const accc_grid &Grid,
              std::span<const accc_arg> Arguments);
  void fetch(const accc_array &Array, Int Offset, void *To, Int Bytes);
  void put(const accc_array &Array, Int Offset, const void *From, Int Bytes);
  void write(Span Bytes, const char *From) { Values.write(Bytes, From); }
  void writeFrom(Span Bytes, const accc_array &Array, Int Offset);
  bool startReplay();
  Replay &replay() { return *Replayed; }
  void replayScalar(Span Bytes);

  /// What the launcher has told of its nests, before map.
  ChunkPlan Shapes;

private:
  struct Backup {
    Place Original;
    Place Copy;
    Int Bytes;
    const char *Name;
  };

  void runLauncher(const accc_int *Captures);
  void adopt(Device &Chosen);
  bool isLent() const { return Target && Target->Lent.isOpen(); }
  Queue &queue();
  /// Null if the device has not been started.
  Queue *startedQueue();
  Surroundings surroundings();
  bool hasFlag(accc_plan_flag Flag) const { return Plan.flags & Flag; }
  /// Whether a valid program may need its input after kernels have run.
  bool isUndoable() const {
    return hasFlag(ACCC_UNDOABLE) || Trust == Basis::Guessed || Verified;
  }
  Variant variant() const { return {ArraysOverlap, IsChecked}; }
  /// Whether kernels may reach data that is not among the launcher's arrays.
  bool followsPointers() const {
    return hasFlag(ACCC_NEEDS_ADDRESSES) && (Rows.empty() || FoundAttached);
  }
  bool clausesHoldPointers() const;
  void enterClauses();

  // The steps of map. Each returns whether to go on.
  bool locateAll(std::span<const accc_array> Arrays);
  bool testOverlap();
  bool testFloatModes();
  bool testAttachments(std::span<const accc_array> Arrays);
  bool chooseDevice(const accc_cost &Cost);
  bool chooseChecks();
  bool planChunks(std::span<accc_array> Arrays, const accc_cost &Cost);
  bool buildKernels();
  bool chooseSpared();
  void bindArrays(std::span<accc_array> Arrays);

  Workload workload(const accc_cost &Cost) const;
  void weigh(const Workload &Work, bool MayStay);
  /// Built, or failed to.
  Program &programOn(Device &Chosen);
  std::vector<Stream::Helper> findHelpers();
  /// Where the launches go now.
  Station station();
  /// Whether the construct may stay on the host to save time.
  bool mayChoose() const;
  bool isResident() const;
  /// An error branch may touch any data, and the launcher knows of none of it.
  bool mayStrayIntoResident() const {
    return hasFlag(ACCC_UNDOABLE) && hasCopies();
  }
  /// Whether kernels write the only copy of \p Data.
  bool isWrittenInPlace(const Use &Data) const;
  /// Whether the host could not make up for wrong values in \p Data.
  bool needsOldValues(const Use &Data) const;
  Loss lossInPlace() const;
  /// Completes Course. Returns whether a run with the same one found no miss.
  bool repeatsCleanRun();
  void noteCleanRun();
  void noteMiss(const char *Name);
  /// Checks an access of the launcher's own. Returns whether to make it.
  bool mayTouch(const accc_array &Array, Span Offsets, bool Writes);
  /// Copies all that kernels may write. Returns false if that cannot be done.
  bool saveForTrials();
  void startVerifying(std::span<const accc_array> Arrays);
  void putResultsAside();
  void noteWrites();
  void complete();
  void undo();
  std::vector<MappingRef> listHomes() const;

  const accc_directive &Directive;
  const accc_plan &Plan;
  const Site Where;
  const int Async;
  const FloatModes Modes;
  profile::Timer Timed;
  Device *Target = nullptr;
  DeviceLock Lock;

  /// The construct's own, which make mappings only if they must.
  Items Clauses;
  bool ClausesEntered = false;
  bool FoundAttached = false;
  /// Why rows are to be found by a pass, as if no pointer were attached.
  std::string AttachedDoubt;
  /// The launcher has been stopped so that it starts again.
  bool Restarts = false;
  /// No copy is kept of what kernels write through pointers that they follow.
  bool WritesRows = false;
  HostAddresses Addresses;
  /// Mappings from this one on are the construct's own.
  Int FirstOwnSerial = 0;

  Scalars Values;
  std::vector<RowTouch> Rows;
  std::vector<Use> Uses;
  /// Uses holds all that the construct touches.
  bool Located = false;
  bool ArraysOverlap = false;
  /// As in Overlaps.
  bool HasTwoNames = false;
  /// The worst of the arrays'.
  Basis Trust = Basis::Proved;
  bool IsChecked = false;
  /// All that decides whether kernels miss; empty if some of that is not known.
  std::vector<Int> Course;
  /// The queue whose kernels may have set bits that were not looked at yet.
  Queue *MayHaveMissed = nullptr;
  /// A kernel went outside a range, and so may have written wrong values.
  bool Missed = false;
  bool TookErrorBranch = false;
  ReadablePages Pages;
  Span Probed;
  Program *Kernels = nullptr;
  std::optional<Temporaries> Memory;
  Workspaces Scratch;
  /// Null unless some arrays are streamed.
  std::unique_ptr<Stream> Chunks;
  bool IsCut = false;
  /// Without a stream, a nest is one chunk.
  Span WholeNest;
  bool NestIsDue = false;
  std::vector<Backup> Backups;
  std::unique_ptr<Comparison> Verified;
  std::unique_ptr<Replay> Replayed;
  std::unique_ptr<Trials> Tuning;
  std::vector<Backup> BeforeTrials;
  /// The kernels at hand, if they have spares.
  struct Attempt {
    int Items = 0;
    Int LocalBytes = 0;
    bool Fits = true;
  } Tried;

  bool Launched = false;
  Loss Lost;
  bool Faulted = false;
  /// Why the host is to run the construct; null while it is not.
  const char *Cause = nullptr;
  std::string CauseText;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_REGION_H
