//===- PinnedTransfers.cpp - Fast copies of pageable memory ---------------===//

#include "Device/PinnedTransfers.h"

#include <atomic>
#include <cstring>
#include <future>

namespace accc::runtime {

namespace {

constexpr Int ChunkBytes = 2 * MiB;
constexpr Int MostThreads = 8;
/// Enough for a transfer each way at once.
constexpr size_t MostLanes = 2 * MostThreads;

/// One pinned chunk, and the piece of the transfer that is passing through it.
class Chunk {
public:
  Chunk(const cl::CommandQueue &Commands, const Transfer &Whole, char *Pinned)
      : Commands(Commands), Whole(Whole), Pinned(Pinned) {}

  void start(Int Offset) {
    Host = Whole.Host + Offset;
    Bytes = std::min(ChunkBytes, Whole.Bytes - Offset);
    if (Whole.ToDevice)
      std::memcpy(Pinned, Host, Bytes);
    Transfer{Whole.ToDevice, Pinned, Whole.At + Offset, Bytes, Whole.Name}
        .enqueue(Commands(), false, &Done());
    Commands.flush();
  }

  void complete() {
    if (!Done())
      return;
    check(clWaitForEvents(1, &Done()), "clWaitForEvents", Whole.Name);
    Done = cl::Event();
    if (!Whole.ToDevice)
      std::memcpy(Host, Pinned, Bytes);
  }

private:
  const cl::CommandQueue &Commands;
  const Transfer &Whole;
  char *Pinned;
  char *Host = nullptr;
  Int Bytes = 0;
  cl::Event Done;
};

void moveShare(const cl::CommandQueue &Commands, const Transfer &Whole,
               char *Lane, std::atomic<Int> &Next) {
  Chunk Chunks[] = {{Commands, Whole, Lane},
                    {Commands, Whole, Lane + ChunkBytes}};
  for (int Turn = 0;; Turn ^= 1) {
    Chunks[Turn].complete();
    Int Offset = Next.fetch_add(ChunkBytes);
    if (Offset >= Whole.Bytes) {
      Chunks[Turn ^ 1].complete();
      return;
    }
    Chunks[Turn].start(Offset);
  }
}

} // namespace

void Transfer::enqueue(cl_command_queue Commands, bool Blocking,
                       cl_event *Done) const {
  if (ToDevice)
    check(clEnqueueWriteBuffer(Commands, At.Buffer, Blocking, At.Offset, Bytes,
                               Host, 0, nullptr, Done),
          "clEnqueueWriteBuffer", Name);
  else
    check(clEnqueueReadBuffer(Commands, At.Buffer, Blocking, At.Offset, Bytes,
                              Host, 0, nullptr, Done),
          "clEnqueueReadBuffer", Name);
}

void PinnedTransfers::run(const cl::CommandQueue &Commands,
                          const Transfer &Whole) {
  // Transfers that shared the bus would end together, and leave no kernel to
  // run meanwhile.
  std::lock_guard Turn(Directions[Whole.ToDevice]);
  std::atomic<Int> Next = 0;
  auto Work = [&] {
    char *Lane = takeLane(Commands);
    try {
      moveShare(Commands, Whole, Lane, Next);
    } catch (...) {
      // The other chunk may be in flight. The first error is the one to report.
      clFinish(Commands());
      returnLane(Lane);
      throw;
    }
    returnLane(Lane);
  };
  Int Threads = std::min({MostThreads, Whole.Bytes / ChunkBytes,
                          Int(std::thread::hardware_concurrency())});
  std::vector<std::future<void>> Helpers;
  for (Int I = 1; I < Threads; ++I)
    Helpers.push_back(std::async(std::launch::async, Work));
  Work();
  for (std::future<void> &Helper : Helpers)
    Helper.get();
}

void PinnedTransfers::prepare(const cl::CommandQueue &Commands) {
  std::vector<char *> Lanes(MostThreads);
  for (char *&Lane : Lanes)
    Lane = takeLane(Commands);
  for (char *Lane : Lanes)
    returnLane(Lane);
}

char *PinnedTransfers::takeLane(const cl::CommandQueue &Commands) {
  std::unique_lock Lock(Mutex);
  if (FreeLanes.empty() && Buffers.size() < MostLanes) {
    cl::Buffer Buffer(Commands.getInfo<CL_QUEUE_CONTEXT>(),
                      CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                      2 * ChunkBytes);
    void *Lane = Commands.enqueueMapBuffer(
        Buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 2 * ChunkBytes);
    Buffers.push_back(Buffer);
    return static_cast<char *>(Lane);
  }
  Returned.wait(Lock, [&] { return !FreeLanes.empty(); });
  char *Lane = FreeLanes.back();
  FreeLanes.pop_back();
  return Lane;
}

void PinnedTransfers::returnLane(char *Lane) {
  std::lock_guard Lock(Mutex);
  FreeLanes.push_back(Lane);
  Returned.notify_one();
}

} // namespace accc::runtime
