//===- Caller.cpp - Leaving the calling thread as it was ------------------===//

#include "Support/Caller.h"

#include <cerrno>
#include <pthread.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace accc::runtime {

FloatModes FloatModes::current() {
#ifdef __x86_64__
  // The C library would ask the x87 unit, which float and double do not use.
  constexpr unsigned DenormalsAreZero = 0x40;
  unsigned Control = _mm_getcsr();
  return {(Control & _MM_ROUND_MASK) != _MM_ROUND_NEAREST,
          (Control & _MM_MASK_MASK) != _MM_MASK_MASK,
          (Control & (_MM_FLUSH_ZERO_MASK | DenormalsAreZero)) != 0};
#else
  FloatModes Modes = {std::fegetround() != FE_TONEAREST, fegetexcept() > 0};
#ifdef __aarch64__
  constexpr femode_t FlushToZero = 1 << 24;
  femode_t Control;
  fegetmode(&Control);
  Modes.Flushes = Control & FlushToZero;
#endif
  return Modes;
#endif
}

CallerState::CallerState()
    : Errno(errno), Flags(std::fetestexcept(FE_ALL_EXCEPT)),
      HasOwnModes(!FloatModes::current().isDefault()) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Cancellation);
  if (HasOwnModes) {
    std::fegetenv(&Environment);
    std::fesetenv(FE_DFL_ENV);
  }
}

CallerState::~CallerState() {
  if (HasOwnModes) {
    std::fesetenv(&Environment);
  } else if (int Now = std::fetestexcept(FE_ALL_EXCEPT); Now != Flags) {
    std::feclearexcept(Now & ~Flags);
    fesetexcept(Flags & ~Now);
  }
  pthread_setcancelstate(Cancellation, nullptr);
  errno = Errno;
}

} // namespace accc::runtime
