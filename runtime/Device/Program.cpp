//===- Program.cpp - Kernels built for a device ---------------------------===//

#include "Device/Program.h"
#include "Device/Buffers.h"
#include "Device/Device.h"
#include "Device/DiskCache.h"
#include "Device/DriverSetup.h"
#include "Support/Settings.h"
#include "Trace/Profile.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sstream>
#include <sys/auxv.h>

namespace accc::runtime {

namespace {

std::string optionsFor(const DeviceInfo &Info) {
  // Without -w, drivers count their warnings on the user's stderr.
  return concat(
      "-cl-std=CL1.2 -w -DACCC_DEVICE_TYPES=", Info.types(),
      Info.Capability ? concat(" -DACCC_NVIDIA=", Info.Capability) : "",
      Info.RoundsDivision ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

/// Queue::launch cuts a grid that is too wide into parts, each with an offset.
/// Kernels that ask for the size of their grid are never that wide.
std::string preambleFor(const DeviceInfo &Info) {
  return Info.HasNarrowGrids
             ? "#define get_group_id(axis) (get_global_offset(axis) ? "
               "get_global_id(axis) / get_local_size(axis) : "
               "get_group_id(axis))\n#line 1\n"
             : "";
}

cl_int buildWith(const cl::Program &Unbuilt, const std::string &Options) {
  return clBuildProgram(Unbuilt(), 0, nullptr, Options.c_str(), nullptr,
                        nullptr);
}

/// Null if the driver refuses the binary.
cl::Program loadBinary(Device &Target, const std::string &Binary,
                       const std::string &Options) {
  try {
    cl::Program Loaded(Target.context(), {Target.Info.Handle},
                       {{Binary.begin(), Binary.end()}});
    return buildWith(Loaded, Options) == CL_SUCCESS ? Loaded : cl::Program();
  } catch (const cl::Error &) {
    return {};
  }
}

/// Empty if the build failed before it had a log.
std::string logOf(const cl::Program &Failed, const cl::Device &Handle) {
  constexpr size_t LongestLog = 2000;
  try {
    std::string Log =
        Failed.getBuildInfo<CL_PROGRAM_BUILD_LOG>(Handle).substr(0, LongestLog);
    return Log.erase(Log.find_last_not_of(" \n") + 1);
  } catch (const cl::Error &) {
    return "";
  }
}

cl::Program compile(Device &Target, const std::string &Source,
                    const std::string &Options) {
  cl::Program Built(Target.context(), Source);
  cl_int Status = buildWith(Built, Options);
  if (Status == CL_SUCCESS)
    return Built;
  std::string Log = logOf(Built, Target.Info.Handle);
  throw Fault(explain(cl::Error(Status, "clBuildProgram")) +
              (Log.empty() ? "" : ":\n" + Log));
}

/// Its registers may hold a kernel to smaller groups than its device allows.
int mostItemsOf(const cl::Kernel &Built, const DeviceInfo &Info) {
  // NVIDIA's driver fits the registers to a size that the kernel requires.
  if (Info.Type == acc_device_nvidia &&
      Built.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(Info.Handle)[0])
    return INT_MAX;
  return int(Built.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(Info.Handle));
}

/// PoCL runs the linker as a child process, and aborts if that fails.
void checkLinker(const DeviceInfo &Info) {
  if (!Info.IsPocl)
    return;
  struct sigaction OnChild;
  sigaction(SIGCHLD, nullptr, &OnChild);
  if (OnChild.sa_handler != SIG_DFL || OnChild.sa_flags & SA_NOCLDWAIT)
    throw Fault("PoCL cannot wait for its linker in a program that handles "
                "or ignores SIGCHLD");
  if (!std::getenv("PATH"))
    throw Fault("PoCL cannot find its linker without a PATH");
}

cl::Program loadOrCompile(Device &Target, const std::string &Source,
                          const std::string &Options) {
  const DeviceInfo &Info = Target.Info;
  std::string AllOptions = optionsFor(Info) + Options;
  std::string Key = concat(Info.Platform, "\n", Info.Name, "\n", Info.Driver,
                           "\n", AllOptions, "\n", Source);
  if (std::optional<std::string> Binary = loadFromCache(Key))
    if (cl::Program Loaded = loadBinary(Target, *Binary, AllOptions); Loaded())
      return Loaded;
  cl::Program Built = compile(Target, Source, AllOptions);
  if (!settings().CacheFolder.empty())
    for (const auto &Binary : Built.getInfo<CL_PROGRAM_BINARIES>())
      storeInCache(Key, {Binary.begin(), Binary.end()});
  return Built;
}

} // namespace

cl::Program buildProgram(Device &Target, const std::string &Source,
                         const std::string &Options) {
  Target.context();
  checkLinker(Target.Info);
  if (!hasRoomForBuild())
    throw Fault("the limit on this process's memory leaves no room to build "
                "kernels");
  profile::Timer Timed(profile::Kind::Build, {});
  return setUpDriver([&] {
    return loadOrCompile(Target, preambleFor(Target.Info) + Source, Options);
  });
}

void prepareLoading(Device &Target) {
  // An empty module, for which NVIDIA's driver sets up its assembler.
  if (Target.Info.Capability)
    setUpDriver([&] {
      loadBinary(Target, ".version 7.0\n.target sm_52\n.address_size 64\n", "");
    });
}

bool canLoadKernels(const Device &Target) {
  if (!Target.Info.IsPocl)
    return true;
  std::array<void *, 256> Frames;
  int Depth = backtrace(Frames.data(), Frames.size());
  return std::none_of(Frames.begin(), Frames.begin() + Depth, [](void *Frame) {
    Dl_info Owner;
    return dladdr(Frame, &Owner) &&
           toAddress(Owner.dli_fbase) == Int(getauxval(AT_BASE));
  });
}

Program::Program(Device &Target, const accc_program &Source, Variant Kind)
    : Target(Target), Kind(Kind),
      Options(concat(Kind.ArraysOverlap ? " -DACCC_OVERLAP" : "",
                     Kind.IsChecked ? " -DACCC_CHECKED" : "")) {
  constexpr std::string_view Marker = "// Way: ";
  for (const char *Name : std::span(Source.kernels, Source.kernel_count))
    Kernels.push_back({Name, Source.group_size});
  std::string *Text = &Head;
  auto Next = Kernels.begin();
  for (const char *const *Piece = Source.source; Piece && *Piece; ++Piece) {
    std::string_view Line = *Piece;
    if (Line.starts_with(Marker) && Next != Kernels.end()) {
      Next->Way = Line.substr(Marker.size());
      Text = &Next++->Text;
    } else if (Line.starts_with("// Needs: ") && Next != Kernels.begin()) {
      std::istringstream Words{std::string(Line)};
      std::string Word;
      Words >> Word >> Word >> Next[-1].Items >> Word >> Next[-1].LocalBytes;
    }
    *Text += Line;
    Prints |= Line.find("printf(") != std::string_view::npos;
  }
  // A tuning is to time the kernels, and not their builds.
  if (Next == Kernels.begin() || settings().Tune)
    build(nullptr);
  else if (std::ranges::all_of(Kernels, [](const Kernel &Each) {
             return Each.Way == "any\n" || Each.Way.starts_with("spare");
           }))
    build(&Kernels.front());
}

void Program::build(const Kernel *Wanted) {
  std::vector<Kernel *> Chosen;
  std::string Text = Head;
  for (Kernel &Each : Kernels)
    if (!Each.Handle() && Target.Info.fits(Each.Items, Each.LocalBytes) &&
        (Wanted ? Each.Way == Wanted->Way || Each.Way == "any\n"
                : !Each.Way.starts_with("spare"))) {
      Chosen.push_back(&Each);
      Text += Each.Text;
    }
  if (Chosen.empty())
    return;
  try {
    cl::Program Built = buildProgram(Target, Text, Options);
    int Least = INT_MAX;
    for (Kernel *Each : Chosen) {
      Each->Handle = cl::Kernel(Built, Each->Name.c_str());
      Each->MostItems = mostItemsOf(Each->Handle, Target.Info);
      if (Each->MostItems < Each->Items)
        Least = std::min(Least, Each->MostItems);
    }
    for (Kernel *Each : Chosen)
      Each->MostItemsOfWay = Least;
    HasRun = false;
  } catch (const std::exception &Error) {
    Failure = explain(Error);
  }
}

void Program::Kernel::set(unsigned Index, const void *Value, size_t Bytes,
                          bool Stale) {
  if (Index >= Values.size())
    Values.resize(Index + 1);
  std::string_view Wanted(static_cast<const char *>(Value), Bytes);
  if (!Stale && Values[Index] == Wanted)
    return;
  check(clSetKernelArg(Handle(), Index, Bytes, Value), "clSetKernelArg",
        Name.c_str());
  Values[Index] = Wanted;
}

Program::Kernel &Program::built(int Index) {
  Kernel &Chosen = Kernels.at(Index);
  if (!Chosen.Handle())
    build(&Chosen);
  if (!Failure.empty())
    throw Fault(Failure);
  return Chosen;
}

bool Program::allows(int Index, int Items) {
  return Items <= built(Index).MostItemsOfWay;
}

void Program::prepare(Kernel &Chosen, std::span<const accc_arg> Arguments,
                      Queue &On) {
  if (Chosen.MostItems < Chosen.Items)
    throw Fault(concat("a kernel needs work-groups of ", Chosen.Items,
                       ", and the device allows it ", Chosen.MostItems));
  bool StaleBuffers = Chosen.BuffersMade != Target.Pool.buffersMade();
  unsigned Next = 0;
  auto SetBuffer = [&](const void *Buffer) {
    Chosen.set(Next++, static_cast<const void *>(&Buffer), sizeof(cl_mem),
               StaleBuffers);
  };
  auto SetLong = [&](cl_long Value) {
    Chosen.set(Next++, &Value, sizeof Value, false);
  };
  for (const accc_arg &Argument : Arguments) {
    const auto *Array = static_cast<const accc_array *>(Argument.value);
    if (Argument.bytes > 0) {
      Chosen.set(Next++, Argument.value, Argument.bytes, false);
    } else if (Argument.bytes == ACCC_ARG_ARRAY) {
      SetBuffer(Array->buffer);
      SetLong(Array->offset);
    } else if (Kind.IsChecked && Argument.bytes == ACCC_ARG_BOUNDS) {
      for (Int Bound : {Array->readable.begin, Array->readable.end,
                        Array->writable.begin, Array->writable.end})
        SetLong(Bound);
    } else if (Kind.IsChecked) {
      SetBuffer(On.missBuffer());
    }
  }
  Chosen.BuffersMade = Target.Pool.buffersMade();
  if (Int Now = Target.Pool.addressChanges(); Chosen.AddressChanges != Now) {
    declareBuffers(Target.Info, Chosen.Handle(), Target.Pool.addresses());
    Chosen.AddressChanges = Now;
  }
}

void Program::launch(int Index, std::span<const accc_arg> Arguments, Queue &On,
                     const accc_grid &Grid, const Site &Where) {
  Kernel &Chosen = built(Index);
  prepare(Chosen, Arguments, On);
  Origin For = {Where, Chosen.Name.c_str()};
  if (std::exchange(Chosen.WasLaunched, true))
    return On.launch(Chosen.Handle(), Grid, For);
  setUpDriver([&] {
    On.launch(Chosen.Handle(), Grid, For);
    On.handle().flush();
  });
}

} // namespace accc::runtime
