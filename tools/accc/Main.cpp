//===- Main.cpp - The accc and accc++ programs ----------------------------===//

#include "Analysis/Solver.h"
#include "CMakeSupport.h"
#include "Compilation.h"
#include "Flags.h"
#include "Planners.h"
#include "Preprocessing.h"

#include "llvm/Support/WithColor.h"

#include <sys/resource.h>

using namespace accc::tool;
using namespace llvm;

static Expected<int> run(ArrayRef<const char *> Arguments) {
  Expected<Options> Opts = parseOptions(Arguments);
  if (!Opts)
    return Opts.takeError();
  if (Opts->Help) {
    printHelp(outs());
    return 0;
  }
  if (Opts->Dump == "list") {
    for (StringRef Name : dumpNames())
      outs() << Name << '\n';
    return 0;
  }
  if (Opts->Version) {
    outs() << "accc " ACCC_VERSION " with " << accc::analysis::Solver::version()
           << "\n";
    outs().flush();
    Opts->Host = {{HostArgument::HostOnly, {"--version"}}};
  }
  if (Error Fault = offerPackageToCMake(*Opts))
    return Fault;
  if (Opts->Preprocesses)
    return preprocess(*Opts);
  return Compilation(std::move(*Opts)).run();
}

/// The host compiler inherits the room.
static void growStack() {
  rlimit Stack;
  getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur =
      std::clamp<rlim_t>(StackBytes, Stack.rlim_cur, Stack.rlim_max);
  setrlimit(RLIMIT_STACK, &Stack);
}

int main(int Count, const char **Arguments) {
  growStack();
  Expected<int> Status = run(ArrayRef(Arguments, Count));
  if (Status)
    return *Status;
  WithColor::error(errs(), "accc") << toString(Status.takeError()) << '\n';
  return 1;
}
