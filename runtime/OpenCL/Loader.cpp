//===- Loader.cpp - OpenCL's functions, found at run time -----------------===//
//
// A program starts without the loader. A function that the program or a
// preloaded library defines comes before the loader's, as if that were linked.
//
//===----------------------------------------------------------------------===//

#include "OpenCL/Loader.h"

#include <dlfcn.h>

// A linker exports a program's own definition only if a library refers to it.
#define FUNCTION(Name) extern "C" [[gnu::weak]] decltype(cl##Name) cl##Name;
#define OPTIONAL_FUNCTION FUNCTION
#include "OpenCL/Functions.def"

namespace accc::runtime::opencl {

Functions Cl;

template <typename Function>
static bool find(Function *&Slot, Function *Linked, const char *Name) {
  Slot =
      Linked ? Linked : reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Name));
  return Slot;
}

bool openLoader() {
  // It is global so that an interposer finds it with RTLD_NEXT. It may fail
  // where a preloaded library, such as Oclgrind's, has all the functions.
  dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_GLOBAL);
  bool HasAll = true;
#define FUNCTION(Name) HasAll &= find(Cl.Name, &cl##Name, "cl" #Name);
#define OPTIONAL_FUNCTION(Name) find(Cl.Name, &cl##Name, "cl" #Name);
#include "OpenCL/Functions.def"
  return HasAll;
}

static const char *statusName(cl_int Status) {
#define STATUS(Name)                                                           \
  {                                                                            \
    Name, #Name                                                                \
  }
  static constexpr std::pair<cl_int, const char *> Names[] = {
      STATUS(CL_DEVICE_NOT_FOUND),
      STATUS(CL_DEVICE_NOT_AVAILABLE),
      STATUS(CL_COMPILER_NOT_AVAILABLE),
      STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      STATUS(CL_OUT_OF_RESOURCES),
      STATUS(CL_OUT_OF_HOST_MEMORY),
      STATUS(CL_MEM_COPY_OVERLAP),
      STATUS(CL_BUILD_PROGRAM_FAILURE),
      STATUS(CL_MAP_FAILURE),
      STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      STATUS(CL_INVALID_VALUE),
      STATUS(CL_INVALID_CONTEXT),
      STATUS(CL_INVALID_COMMAND_QUEUE),
      STATUS(CL_INVALID_MEM_OBJECT),
      STATUS(CL_INVALID_BINARY),
      STATUS(CL_INVALID_BUILD_OPTIONS),
      STATUS(CL_INVALID_KERNEL_NAME),
      STATUS(CL_INVALID_ARG_INDEX),
      STATUS(CL_INVALID_ARG_VALUE),
      STATUS(CL_INVALID_ARG_SIZE),
      STATUS(CL_INVALID_KERNEL_ARGS),
      STATUS(CL_INVALID_WORK_GROUP_SIZE),
      STATUS(CL_INVALID_WORK_ITEM_SIZE),
      STATUS(CL_INVALID_OPERATION),
      STATUS(CL_INVALID_BUFFER_SIZE),
      STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
  };
#undef STATUS
  for (auto [Value, Name] : Names)
    if (Value == Status)
      return Name;
  return "an OpenCL error";
}

Fault faultOf(cl_int Status, const char *Call, const char *Name) {
  acc_error_t Code = Status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                             Status == CL_INVALID_BUFFER_SIZE
                         ? acc_error_out_of_memory
                     : Status == CL_OUT_OF_HOST_MEMORY ? acc_error_system
                     : Status == CL_DEVICE_NOT_AVAILABLE
                         ? acc_error_device_unavailable
                         : acc_error_execution;
  return Fault(concat(Call, Name ? " for " + quote(Name) : "", " failed with ",
                      statusName(Status), " (", Status, ")"),
               Code, Status);
}

} // namespace accc::runtime::opencl
