//===- Call.h - One call of a wrapped function ------------------*- C++ -*-===//
//
// The wrapped functions take and return integers and pointers alone, so one
// type serves for all: a function ignores the arguments that it does not have.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_GUARD_CALL_H
#define ACCC_RUNTIME_GUARD_CALL_H

#include "Guard/Pins.h"
#include "Support/JumpGuard.h"

#include <array>

namespace accc::runtime {

class Call;

/// What is done in place of some functions.
struct Wrapper {
  /// With a space between each two.
  const char *Names;
  /// A letter for each argument, up to the last that the kernel follows.
  ///   .      not a pointer, or one that only the library follows
  ///   p      a path
  ///   s      a small structure, which may be written
  ///   r, w   a buffer that is read or written; its size comes next
  ///   R, W   a list of such buffers; their count comes next
  const char *Arguments;
  /// If it is set, it makes the call.
  Int (*Make)(Call &) = nullptr;
  /// It is a trap, but for a few requests that it knows.
  bool IsMostlyTrap = false;
};

class Call {
public:
  using Arguments = std::array<Int, 12>;
  using Function = Int(Int, Int, Int, Int, Int, Int, Int, Int, Int, Int, Int,
                       Int);

  Call(Function *Real, const char *Name, const Arguments &Values)
      : Name(Name), Values(Values), Real(Real) {}
  ~Call() { unpinAll(this); }

  /// Makes it, as \p How says.
  Int make(const Wrapper &How);
  /// Calls the real function.
  Int forward() const { return std::apply(Real, Values); }

  Int operator[](int Index) const { return Values[Index]; }
  /// The upper half of an int's register is undefined.
  int integer(int Index) const { return int(Values[Index]); }
  template <typename T> T *pointer(int Index) const {
    return reinterpret_cast<T *>(Values[Index]);
  }

  /// Data stays on a device only beside the thread that serves requests.
  static bool needsPins();
  /// Keeps these bytes open until the call ends.
  void use(Int Address, std::uint64_t Bytes, bool Writes);
  /// The same, for the \p Count entries of an iovec array.
  void useList(Int List, Int Count, bool Writes);
  /// The same, until someone unpins them.
  static int useFromNowOn(Int Address, std::uint64_t Bytes, bool Writes);

  const char *const Name;
  Arguments Values;

private:
  static void unpinAll(void *Self);

  Function *Real;
  /// recvmsg needs nine.
  std::array<int, 9> Pins;
  int PinCount = 0;
  /// Cancellation runs it too.
  JumpGuard Interrupted{unpinAll, this};
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_CALL_H
