//===- Replay.h - Checking each access of a region --------------*- C++ -*-===//
//
// Before the kernels run, the launcher goes through the region in order, on a
// copy of memory as the device has it. That shows what a comparison of results
// may miss: iterations of an independent loop that share an element, an access
// outside a clause, and a read of what never reached the device.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_VERIFY_REPLAY_H
#define ACCC_RUNTIME_VERIFY_REPLAY_H

#include "Data/Items.h"
#include "Support/HostMemory.h"

#include <array>
#include <optional>
#include <unordered_map>

namespace accc::runtime {

class Replay {
public:
  /// The arguments of accc_replay_load.
  struct Access {
    int Array;
    Int Base;
    Int Offset;
    int Bytes;
    int Depth;
    int Line;

    Int address() const { return Base + Offset; }
  };

  /// \p On is null if no device has been started, so that nothing is resident.
  Replay(const accc_plan &Plan, Queue *On, const Items &Clauses,
         const Location &Where);
  Replay(const Replay &) = delete;
  ~Replay();

  // For the accc_replay functions of the same names.
  bool step(int Depth, bool IsFirst, int Line);
  Int load(const Access &At);
  void store(const Access &At, Int Value);
  void readScalar(const char *Name, Span Bytes) const;

  bool isOver() const { return Found || Allowance <= 0 || IsAbandoned; }
  /// Stops the program if a fault was found. \p Arrays give the names.
  void report(std::span<const accc_array> Arrays) const;

private:
  using Time = std::uint32_t;

  /// An independent loop that is running.
  struct Loop {
    Time Start;
    Time IterationStart;
    int Line;
  };
  struct Touch {
    Time When = 0;
    int Line = 0;
  };
  struct History {
    Touch Written, Read;
  };
  /// What is known of a byte.
  enum State : std::uint8_t {
    Covered = 1,
    ChangedOnHost = 2,
    Undefined = 4,
    NotReturned = 8
  };
  struct Page {
    void mark(Span Part, unsigned Flags);

    Span Bytes;
    std::array<char, PageBytes> Values;
    std::array<std::uint8_t, PageBytes> States = {};
    /// For accesses of 1, 2, 4 and 8 bytes.
    std::vector<History> Histories[4];
  };
  struct Finding {
    Access At;
    /// The message, before and after the element's name.
    std::string Before, After;
    /// If the same iteration goes on to write it, the text to use instead.
    std::string IfUpdated = {};
  };

  bool admit(const Access &At);
  bool isBounded(const Access &At);
  Page &pageOf(Int Address);
  void applyClauses(Page &New) const;
  void applyMappings(Page &New) const;
  char *ownBytes(const Access &At);
  /// Copies between the device's view and \p Value; returns the states before.
  unsigned exchange(const Access &At, Int &Value, bool Writes);
  /// The loop of which an earlier iteration was running at \p When, or null.
  const Loop *crossedSince(Time When, int Depth) const;
  void checkOrder(const Access &At, bool Writes);

  const accc_plan &Plan;
  Queue *On;
  const Items &Clauses;
  const Location &Where;
  /// The steps and accesses that are left to this construct.
  Int Allowance;
  bool IsAbandoned = false;
  Time Now = 0;
  std::vector<Loop> Loops;
  std::unordered_map<Int, Page> Pages;
  /// By an array's address: whether a clause or a mapping is meant to hold it.
  std::unordered_map<Int, bool> Bounded;
  std::vector<std::string> OwnArrays;
  std::optional<Finding> Found, Dropped;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_VERIFY_REPLAY_H
