//===- Loader.h - OpenCL's functions, found at run time ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_OPENCL_LOADER_H
#define ACCC_RUNTIME_OPENCL_LOADER_H

#include "Support/Messages.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

namespace accc::runtime::opencl {

/// clFinish is Cl.Finish. Those that are later than OpenCL 1.2 may be null.
struct Functions {
#define FUNCTION(Name) decltype(&cl##Name) Name = nullptr;
#define OPTIONAL_FUNCTION FUNCTION
#include "OpenCL/Functions.def"
};
extern Functions Cl;

/// Fills Cl. Returns false if the machine has no loader.
bool openLoader();

/// \p Name, which may be null, is that of a variable or a kernel.
Fault faultOf(cl_int Status, const char *Call, const char *Name = nullptr);

inline void check(cl_int Status, const char *Call, const char *Name = nullptr) {
  if (Status != CL_SUCCESS)
    throw faultOf(Status, Call, Name);
}

/// Calls a function that returns an object, and takes a status last.
template <typename Function, typename... Types>
auto create(Function *Make, const char *Call, const char *Name,
            Types... Arguments) {
  cl_int Status = CL_SUCCESS;
  auto Made = Make(Arguments..., &Status);
  check(Status, Call, Name);
  return Made;
}

/// Calls one of the clGet...Info functions, for a value of a fixed size.
template <typename T, typename Function, typename... Types>
T query(Function *Get, const char *Call, Types... Subject) {
  T Value = {};
  check(Get(Subject..., sizeof Value, &Value, nullptr), Call);
  return Value;
}

template <typename T, typename Function, typename... Types>
std::vector<T> queryList(Function *Get, const char *Call, Types... Subject) {
  size_t Bytes = 0;
  check(Get(Subject..., 0, nullptr, &Bytes), Call);
  std::vector<T> Values(Bytes / sizeof(T));
  if (!Values.empty())
    check(Get(Subject..., Bytes, Values.data(), nullptr), Call);
  return Values;
}

template <typename Function, typename... Types>
std::string queryText(Function *Get, const char *Call, Types... Subject) {
  std::vector<char> Text = queryList<char>(Get, Call, Subject...);
  return {Text.begin(), std::ranges::find(Text, 0)};
}

} // namespace accc::runtime::opencl

#endif // ACCC_RUNTIME_OPENCL_LOADER_H
