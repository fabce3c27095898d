//===- CMakeSupport.cpp - Being found by find_package(OpenACC) ------------===//

#include "CMakeSupport.h"

#include "Commands.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace accc::tool {

Error offerPackageToCMake(const Options &Opts) {
  // The probe runs in CMakeFiles/VERSION/CompilerIdCXX.
  constexpr StringRef Redirects = "../../pkgRedirects/";
  auto IsProbe = [](const HostArgument &Arg) {
    return Arg.Kind == HostArgument::Source &&
           (Arg.Words[0] == "CMakeCCompilerId.c" ||
            Arg.Words[0] == "CMakeCXXCompilerId.cpp");
  };
  if (none_of(Opts.Host, IsProbe) || !sys::fs::is_directory(Redirects))
    return Error::success();
  for (StringRef Name : {"OpenACCConfig.cmake", "OpenACCConfigVersion.cmake"}) {
    std::string From = installed("lib/cmake/OpenACC/") + Name.str();
    if (std::error_code Fault = sys::fs::copy_file(From, Redirects + Name))
      return createFileError(From, Fault);
  }
  return Error::success();
}

} // namespace accc::tool
