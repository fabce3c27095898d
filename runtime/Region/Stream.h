//===- Stream.h - Running nests chunk by chunk ------------------*- C++ -*-===//
//
//   caller:   upload 1   upload 2   upload 3     upload 4
//   device:              kernels 1  kernels 2    kernels 3
//   threads:                        download 1   download 2
//
// A device runs the kernels of all its chunks in one queue, so reductions and
// scans go on from chunk to chunk. Each chunk's data moves in a lane's queue.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_STREAM_H
#define ACCC_RUNTIME_REGION_STREAM_H

#include "Region/ChunkPlan.h"
#include "Region/Temporaries.h"
#include "Region/Workspaces.h"

namespace accc::runtime {

/// What launches need of one device.
struct LaunchContext {
  Queue &On;
  Program *Kernels;
  Workspaces &Scratch;
};

class Stream {
public:
  /// Another device, of the same kind as the region's own.
  struct Peer {
    DeviceLock Lock;
    Queue *On;
    Program *Kernels;
  };

  Stream(const ChunkPlan &Plan, LaunchContext Own, std::vector<Peer> Peers,
         const Location &Where);

  void startNest(int Number, Span Iterations, double Width);
  /// As accc_next_chunk. When the nest ends, its results are on the host.
  bool next();
  Span current() const { return Current; }
  LaunchContext context() const { return Active->Here; }
  /// Waits for the chunks in flight. Returns what the host's input has lost.
  Loss abandon() noexcept;

private:
  /// The windows of some iterations, on a device.
  struct ChunkData {
    ChunkData(Queue &On, const Location &Where) : On(On), Copies(On, Where) {}

    Queue &On;
    std::vector<Use> Uses;
    Temporaries Copies;
    /// Valid while the results are coming back.
    std::future<void> Returned;
  };

  struct Worker {
    LaunchContext Here;
    /// What does not slide.
    std::unique_ptr<ChunkData> Kept;
    /// Oldest first.
    std::deque<std::unique_ptr<ChunkData>> Moving;
    Int Turn = 0;
  };

  std::unique_ptr<ChunkData> load(Queue &On, Span Iterations, bool Sliding);
  void pointArrays(const ChunkData &Loaded, bool Sliding) const;
  void sendBack(Worker &From);
  void retireOldest(Worker &From);
  void switchTo(Worker &Next, bool WithCells);
  void endNest();

  const ChunkPlan &Plan;
  const Location &Where;
  std::vector<Peer> Peers;
  std::deque<Workspaces> PeersScratch;
  /// The region's own device is first.
  std::deque<Worker> Workers;
  Worker *Active;
  Loss Lost;

  const NestPlan *Nest = nullptr;
  Span All;
  Span Current;
  Int Step = 0;
  Int Started = 0;
  int Devices = 1;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_STREAM_H
