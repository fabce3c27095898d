//===- CudaToolkit.cpp - What -cuda and -cudalib add to a command ---------===//

#include "CudaToolkit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace accc::tool {

constexpr StringRef UsualLibraries[] = {"cublas", "cufft", "curand", "cusolver",
                                        "cusparse"};
constexpr StringRef OtherLibraries[] = {"cublasLt", "cufftw", "cutensor",
                                        "nccl", "nvblas"};

bool appendCudaLibraries(StringRef List, std::vector<std::string> &Libraries) {
  if (List.empty())
    Libraries.insert(Libraries.end(), std::begin(UsualLibraries),
                     std::end(UsualLibraries));
  for (StringRef Name : split(List, ',')) {
    if (is_contained(UsualLibraries, Name) ||
        is_contained(OtherLibraries, Name))
      Libraries.push_back(Name.str());
    else if (!List.empty())
      return false;
  }
  return true;
}

Error findCudaToolkit(Options &Opts) {
  if (!Opts.Cuda && !Opts.SeeksCuda)
    return Error::success();
  std::optional<std::string> Home = sys::Process::GetEnv("CUDA_HOME");
  if (!Home)
    Home = sys::Process::GetEnv("CUDA_PATH");
  SmallString<128> Compiler;
  if (ErrorOr<std::string> Found = sys::findProgramByName("nvcc");
      !Home && Found && !sys::fs::real_path(*Found, Compiler))
    Home = sys::path::parent_path(sys::path::parent_path(Compiler));
  std::string Folder = Home.value_or("/usr/local/cuda");
  // conda has the headers only here.
  std::string Target =
      (Folder + "/targets/" + Triple(sys::getProcessTriple()).getArchName() +
       "-linux")
          .str();
  for (const std::string &Each : {Folder, Target})
    if (sys::fs::exists(Each + "/include/cuda_runtime.h")) {
      Opts.CudaHome = Each;
      return Error::success();
    }
  if (!Opts.Cuda)
    return Error::success();
  std::string Lack = "there is no CUDA toolkit in '" + Folder +
                     "', and CUDA_HOME names no other";
  if (!Opts.CudaLibraries.empty())
    return createStringError("-cudalib: " + Lack);
  WithColor::warning(errs(), "accc") << "-cuda is ignored: " << Lack << '\n';
  Opts.Cuda = false;
  return Error::success();
}

std::vector<std::string> cudaHeaderFlags(const Options &Opts) {
  if (Opts.CudaHome.empty())
    return {};
  // /usr/include, as Debian has it, must keep its place in the search.
  return {"-idirafter", Opts.CudaHome + "/include", "-idirafter",
          Opts.CudaHome + "/include/cccl"};
}

std::vector<std::string> cudaLinkFlags(const Options &Opts) {
  if (!Opts.Cuda)
    return {};
  std::vector<std::string> Flags;
  for (const char *Name : {"/lib64", "/lib"})
    if (std::string Folder = Opts.CudaHome + Name;
        sys::fs::exists(Folder + "/libcudart.so"))
      append_values(Flags, "-L" + Folder, "-Xlinker", "-rpath", "-Xlinker",
                    Folder);
  Flags.emplace_back("-Wl,--push-state,--as-needed");
  for (const std::string &Library : Opts.CudaLibraries)
    Flags.push_back("-l" + Library);
  // The runtime takes a module that needs this library to ask for CUDA.
  append_values(Flags, "-Wl,--no-as-needed", "-lcudart", "-Wl,--pop-state");
  return Flags;
}

} // namespace accc::tool
