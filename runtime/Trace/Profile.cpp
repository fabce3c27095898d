//===- Profile.cpp - Recording where the time goes ------------------------===//

#include "Trace/Profile.h"
#include "Device/Device.h"
#include "Support/Settings.h"
#include "Trace/ProfileOutput.h"

#include <chrono>
#include <fstream>
#include <list>
#include <unistd.h>

namespace accc::runtime {

namespace profile {

// NOLINTNEXTLINE(bugprone-exception-escape): cl::Event's move may throw.
struct Record : Event {
  cl::Event Done;
  Span Data;
  bool IsAsync = false;
  std::vector<std::pair<const char *, Span>> Ranges;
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

/// A hash of up to 256 pieces of the host's \p Data.
size_t sample(Span Data) {
  constexpr Int Pieces = 256, PieceBytes = 64;
  size_t Hash = Data.size();
  for (Int Start = Data.Begin; Start < Data.End;
       Start += std::max(PieceBytes, Data.size() / Pieces))
    Hash = Hash * 31 + std::hash<std::string_view>()(
                           {toPointer(Start),
                            size_t(std::min(PieceBytes, Data.End - Start))});
  return Hash;
}

class Recorder {
public:
  void add(Record New) {
    std::lock_guard Lock(Mutex);
    noteContents(New);
    for (auto [Name, Elements] : New.Ranges) {
      Span &Known = Seen.Ranges[{New.File, New.Line, Name}];
      Known = Known.hull(Elements);
    }
    if (!New.Done())
      return keep(New);
    Pending.push_back(std::move(New));
    if (Pending.size() % EventsPerSweep == 0)
      sweepPending();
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
  void noteContents(Record &New) {
    constexpr size_t MostArrays = 10'000;
    // An async download has not arrived yet.
    if (New.Data.size() < KiB || (New.What == Kind::Download && New.IsAsync))
      return;
    if (Contents.size() > MostArrays)
      Contents.clear();
    size_t Hash = sample(New.Data);
    New.Repeated = std::exchange(Contents[New.Data.Begin], Hash) == Hash &&
                   New.What == Kind::Upload;
  }

  void sweepPending() {
    std::erase_if(Pending, [&](Record &Each) {
      if (Each.Done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE)
        return false;
      cl_ulong Queued = 0, Start = 0, End = 0;
      auto Read = [&](cl_profiling_info Name, cl_ulong &Time) {
        return clGetEventProfilingInfo(Each.Done(), Name, sizeof Time, &Time,
                                       nullptr) == CL_SUCCESS;
      };
      // A command that failed, or is from before profiling began, has no times.
      if (Read(CL_PROFILING_COMMAND_QUEUED, Queued) &&
          Read(CL_PROFILING_COMMAND_START, Start) &&
          Read(CL_PROFILING_COMMAND_END, End)) {
        Each.Start += double(Int(Start - Queued)) * 1e-9;
        Each.Duration = double(Int(End - Start)) * 1e-9;
      }
      keep(Each);
      return true;
    });
  }

  void keep(const Event &New) {
    // The kernels of one loop count together.
    Total &Sum = Seen.Totals[{New.File, New.Function, New.Line, New.What,
                              New.What == Kind::Launch ? "" : New.Name}];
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
  std::vector<Event> Trace;
  /// The sample of what last crossed, by address.
  std::unordered_map<Int, size_t> Contents;
};

Recorder &recorder() {
  static Recorder &Instance = *new Recorder;
  return Instance;
}

[[gnu::constructor]] void startClock() { now(); }

/// This runs after the user's exit handlers and static destructors.
[[gnu::destructor]] void reportAtExit() { recorder().report(); }

/// The time that this thread has spent starting devices and building kernels.
thread_local double Overhead = 0;

struct Work {
  double Flops = 0;
  double Bytes = 0;
};
thread_local Work NextWork;

} // namespace

Timer::Timer(Kind What, const Origin &For, const Queue *On, Span Data) {
  if (!settings().Profile)
    return;
  const Site &Where = For.Where;
  Timed = std::make_unique<Record>(
      Record{{What, Where.File ? Where.File : "", Where.Function, Where.Line,
              For.Name ? For.Name : ""}});
  if (!settings().TraceFile.empty())
    Timed->Track =
        On ? concat("device ", On->Owner.Info.Index,
                    On->isAsync() ? concat(" queue ", On->Number) : "")
           : concat("thread ", gettid());
  Timed->Bytes = Data.size();
  Timed->Data = Data;
  Timed->Construct = Where.Construct;
  if (What == Kind::Launch) {
    Timed->Flops = std::exchange(NextWork.Flops, 0);
    Timed->Bytes = Int(std::exchange(NextWork.Bytes, 0));
  }
  Timed->IsAsync = On && On->isAsync();
  OverheadBefore = Overhead;
  Timed->Start = now();
}

Timer::~Timer() {
  if (!Timed || std::uncaught_exceptions())
    return;
  Timed->Duration = now() - Timed->Start;
  // A region's time leaves out what is paid only once.
  if (Timed->What == Kind::Region) {
    Timed->Start += Overhead - OverheadBefore;
    Timed->Duration -= Overhead - OverheadBefore;
  } else if (Timed->What == Kind::Start || Timed->What == Kind::Build) {
    Overhead += Timed->Duration;
  }
  orStop({}, [&] { recorder().add(std::move(*Timed)); });
}

cl_event *Timer::event() { return Timed ? &Timed->Done() : nullptr; }

void Timer::noteRange(const char *Name, Span Offsets, Int ElementBytes) {
  if (Timed && Name && ElementBytes > 0 && !Offsets.empty())
    Timed->Ranges.emplace_back(
        Name, Span{Offsets.Begin / ElementBytes,
                   (Offsets.End + ElementBytes - 1) / ElementBytes});
}

void expectWork(double Flops, double Bytes) { NextWork = {Flops, Bytes}; }

void Timer::cancel() { Timed.reset(); }

void collectEvents() {
  orStop({}, [] { recorder().sweep(); });
}

} // namespace profile

} // namespace accc::runtime
