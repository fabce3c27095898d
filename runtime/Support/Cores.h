//===- Cores.h - How much of the machine is this program's ------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_CORES_H
#define ACCC_RUNTIME_SUPPORT_CORES_H

namespace accc::runtime {

/// The cores that this process may run on.
int usableCores();

/// Lets this thread run on any of them, though its maker is bound to one.
void useAllCores();

/// The most threads that the process's regions are to use together.
int threadLimit();

/// The other threads of the OpenMP teams that this thread is in.
int openMPTeammates();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_CORES_H
