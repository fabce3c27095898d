//===- CaptureScope.h - Directives that meet captured data ------*- C++ -*-===//
//
// A device with its own memory needs none of this: all its copies are apart.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_API_CAPTURESCOPE_H
#define ACCC_RUNTIME_API_CAPTURESCOPE_H

#include "Api/Constructs.h"
#include "Data/CapturedData.h"

namespace accc::runtime {

/// Whether there is captured data that this thread's directives work on. If so,
/// the current device is idle.
bool meetsCapturedData(const Location &Where);

class CaptureScope : public Scope {
public:
  /// Null unless the construct captures data, or may meet some. For the time of
  /// a compute construct, the host's memory has the device's values.
  static std::unique_ptr<CaptureScope> begin(const accc_directive &Directive,
                                             const Location &Where);
  /// Puts \p Outer around what \p Handle holds.
  static void enter(accc_scope &Handle, std::unique_ptr<CaptureScope> Outer);
  ~CaptureScope() override;

  void showDeviceData() override {
    if (Inner)
      Inner->showDeviceData();
  }

private:
  CaptureScope(const Items &Clauses, const Location &Where);

  Location Where;
  CapturedData Own;
  std::optional<CapturedView> View;
  std::unique_ptr<Scope> Inner;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_CAPTURESCOPE_H
