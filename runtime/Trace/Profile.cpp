//===- Profile.cpp - Recording where the time goes ------------------------===//

#include "Trace/Profile.h"
#include "Support/Caller.h"
#include "Support/Settings.h"
#include "Trace/Sampler.h"
#include "Trace/Summary.h"
#include "Trace/TraceFile.h"

#include <bit>
#include <chrono>
#include <fstream>
#include <list>
#include <mutex>
#include <unistd.h>
#include <unordered_map>

namespace accc::runtime {

namespace profile {

struct Record : Event {
  OwnedEvent Done;
  Span Data;
  bool IsAsync = false;
  Sampler *Sampled = nullptr;
  /// It has no event, and its sampler accounts for its time.
  bool IsSkipped = false;
  struct Array {
    const char *Name;
    Int Address, IndexBytes;
    Touch Touched;
  };
  std::vector<Array> Arrays;
  /// Of a download that the program's own code has caused.
  std::optional<CallChain> Callers;
};

namespace {

constexpr size_t MostTraceEvents = 500'000;
/// Asking for an event's status costs less when it is done by batches.
constexpr size_t EventsPerSweep = 256;

double now() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point Origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - Origin).count();
}

/// The kernels of one loop count together.
Subject lineOf(Subject Of) {
  if (Of.What == Kind::Launch)
    Of.Name.clear();
  return Of;
}

Subject subjectOf(const Event &Of) {
  return {Of.File, Of.Function, Of.Line, Of.What, Of.Name};
}

class Recorder {
public:
  void add(Record New) {
    std::lock_guard Lock(Mutex);
    noteContents(New);
    noteArrays(New);
    if (!New.Done)
      return keep(New);
    Pending.push_back(std::move(New));
    if (Pending.size() % EventsPerSweep == 0)
      sweepPending();
  }

  /// Whether the command \p New is to leave an event.
  bool wantsEvent(Record &New) {
    if (!settings().TraceFile.empty())
      return true;
    std::lock_guard Lock(Mutex);
    New.Sampled = &Samplers[subjectOf(New)];
    if (New.Sampled->isDeciding())
      sweepPending();
    if (New.Sampled->next())
      return true;
    New.IsSkipped = true;
    return false;
  }

  void sweep() {
    std::lock_guard Lock(Mutex);
    sweepPending();
  }

  void report() {
    std::lock_guard Lock(Mutex);
    if (Seen.Totals.empty() || getpid() != Process)
      return;
    const std::string &Path = settings().TraceFile;
    if (Path.empty()) {
      for (const auto &[Of, Runs] : Samplers)
        if (auto Sum = Seen.Totals.find(lineOf(Of)); Sum != Seen.Totals.end())
          Sum->second.Duration += Runs.skippedSeconds();
      placePulls();
      std::fputs(formatSummary(Seen, now()).c_str(), stderr);
      return;
    }
    std::ofstream File(Path);
    writeTrace(File, Trace);
    if (!File.flush())
      warn({}, "the profile could not be written to " + Path);
    else if (Trace.size() == MostTraceEvents)
      warn({}, concat("the trace holds only the first ", MostTraceEvents,
                      " events"));
  }

private:
  void noteArrays(const Record &New) {
    constexpr size_t MostAddresses = 8;
    for (const Record::Array &Each : New.Arrays) {
      Named &Known = Seen.Arrays[{New.File, New.Line, Each.Name}];
      Known.IndexBytes = Each.IndexBytes;
      Known.Own.add(Each.Touched);
      if (Known.Addresses.size() < MostAddresses)
        Known.Addresses.insert(Each.Address);
      if (Known.Addresses.contains(Each.Address))
        Seen.Touches[Each.Address].add(Each.Touched);
    }
  }

  /// Compares up to 256 pieces of a transfer with what last crossed there. They
  /// lie on a grid of addresses, which transfers of like ranges share.
  void noteContents(Record &New) {
    constexpr Int Pieces = 256, PieceBytes = 64;
    constexpr size_t MostPieces = 500'000;
    Span Data = New.Data;
    // An async download has not arrived yet.
    if (Data.size() < KiB || (New.What == Kind::Download && New.IsAsync))
      return;
    if (Contents.size() > MostPieces)
      Contents.clear();
    Int Same = 0, Changed = 0, Unknown = 0;
    auto Compare = [&](Int Start) {
      size_t Hash =
          std::hash<std::string_view>()({toPointer(Start), PieceBytes});
      auto [Known, IsNew] = Contents.try_emplace(Start);
      bool IsSame = std::exchange(Known->second, Hash) == Hash;
      ++(IsNew ? Unknown : IsSame ? Same : Changed);
    };
    Int Step =
        std::max(PieceBytes, Int(std::bit_ceil(size_t(Data.size() / Pieces))));
    for (Int Start = alignUp(Data.Begin, Step); Start + PieceBytes <= Data.End;
         Start += Step)
      Compare(Start);
    Compare(Data.Begin);
    Compare(Data.End - PieceBytes);
    New.Repeated = New.What == Kind::Upload && Changed == 0 && Same > Unknown;
  }

  void sweepPending() {
    std::erase_if(Pending, [&](Record &Each) {
      Driver &Calls = Each.Done.driver();
      if (!Calls.hasEnded(Each.Done))
        return false;
      // A command that failed, or is from before profiling began, has no times.
      if (std::optional<CommandTimes> Times = Calls.timesOf(Each.Done)) {
        Each.Start += Times->Delay;
        Each.Duration = Times->Duration;
        if (Each.Sampled)
          Each.Sampled->note(Each.Duration);
      }
      keep(Each);
      return true;
    });
  }

  /// Moves the pulls to the lines of the program that caused them.
  void placePulls() {
    std::vector<CallChain> Chains;
    Chains.reserve(Pulls.size());
    for (const auto &[Key, Sum] : Pulls)
      Chains.push_back(Key.first);
    std::vector<HostLine> Lines = findHostLines(Chains);
    for (auto Line = Lines.begin(); const auto &[Key, Sum] : Pulls) {
      const auto &[File, Function, Number] = *Line++;
      Total &All =
          Seen.Totals[{File, Function, Number, Kind::Pull, Key.second}];
      All.Count += Sum.Count;
      All.Duration += Sum.Duration;
      All.Bytes += Sum.Bytes;
    }
  }

  void keep(const Record &New) {
    Total &Sum = New.Callers ? Pulls[{*New.Callers, New.Name}]
                             : Seen.Totals[lineOf(subjectOf(New))];
    Sum.Construct = New.Construct;
    ++Sum.Count;
    Sum.Duration += New.Duration;
    Sum.Bytes += New.Bytes;
    Sum.Flops += New.Flops;
    Sum.Repeats += New.Repeated;
    Sum.RepeatedBytes += New.Repeated ? New.Bytes : 0;
    if (!settings().TraceFile.empty() && Trace.size() < MostTraceEvents)
      Trace.push_back(New);
  }

  std::mutex Mutex;
  pid_t Process = getpid();
  std::list<Record> Pending;
  Summary Seen;
  /// By the callers and the variable.
  std::map<std::pair<CallChain, std::string>, Total> Pulls;
  std::map<Subject, Sampler> Samplers;
  std::vector<Event> Trace;
  /// The hashes of pieces that last crossed, by address.
  std::unordered_map<Int, size_t> Contents;
};

Recorder &recorder() {
  static Recorder &Instance = *new Recorder;
  return Instance;
}

[[gnu::constructor]] void startClock() { now(); }

/// This runs after the user's exit handlers and static destructors.
[[gnu::destructor]] void reportAtExit() {
  asGuest([] { recorder().report(); });
}

/// The time that this thread has spent starting devices and building kernels.
thread_local double Overhead = 0;

struct Work {
  double Flops = 0;
  double Bytes = 0;
};
thread_local Work NextWork;

} // namespace

Timer::Timer(Kind What, const Origin &For, const Driver *On, int Async,
             Span Data) {
  if (!settings().Profile)
    return;
  const Location &Where = For.Where;
  Timed = std::make_unique<Record>(
      Record{{What, Where.File ? Where.File : "", Where.Function, Where.Line,
              For.Name ? For.Name : ""}});
  if (!settings().TraceFile.empty())
    Timed->Track =
        On ? concat("device ", On->Info.Index,
                    Async != ACCC_ASYNC_SYNC ? concat(" queue ", Async) : "")
           : concat("thread ", gettid());
  Timed->IsOnDevice = On != nullptr;
  Timed->Bytes = Data.size();
  Timed->Data = Data;
  Timed->Construct = Where.Construct;
  if (What == Kind::Launch) {
    Timed->Flops = std::exchange(NextWork.Flops, 0);
    Timed->Bytes = Int(std::exchange(NextWork.Bytes, 0));
  }
  Timed->IsAsync = Async != ACCC_ASYNC_SYNC;
  OverheadBefore = Overhead;
  Timed->Start = now();
}

Timer::~Timer() {
  if (!Timed || std::uncaught_exceptions())
    return;
  Timed->Duration = Timed->IsSkipped ? 0 : now() - Timed->Start;
  // A region's time leaves out what is paid only once.
  if (Timed->What == Kind::Region) {
    Timed->Start += Overhead - OverheadBefore;
    Timed->Duration -= Overhead - OverheadBefore;
  } else if (Timed->What == Kind::Start || Timed->What == Kind::Build) {
    Overhead += Timed->Duration;
  }
  orStop({}, [&] { recorder().add(std::move(*Timed)); });
}

OwnedEvent *Timer::event() {
  return Timed && recorder().wantsEvent(*Timed) ? &Timed->Done : nullptr;
}

void Timer::noteArray(const accc_array &Array, Span Offsets, bool Writes) {
  if (Timed && Array.name && !Offsets.empty())
    Timed->Arrays.push_back(
        {Array.name, Array.address, Array.index_bytes, {Offsets, Writes}});
}

void Timer::noteCallers(const CallChain &From) {
  if (Timed)
    Timed->Callers = From;
}

void expectWork(double Flops, double Bytes) { NextWork = {Flops, Bytes}; }

void Timer::cancel() { Timed.reset(); }

void collectEvents() {
  orStop({}, [] { recorder().sweep(); });
}

} // namespace profile

} // namespace accc::runtime
