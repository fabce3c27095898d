//===- Messages.cpp - Warnings, errors and where they arose ---------------===//

#include "Support/Messages.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

namespace accc::runtime {

namespace {

const char *statusName(cl_int Status) {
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

std::string describe(cl_int Status, const char *Call, const char *Name) {
  return concat(Call, Name ? " for " + quote(Name) : "", " failed with ",
                statusName(Status), " (", Status, ")");
}

std::string prefix(const Site &Where) {
  if (Where.File)
    return concat("accc: ", Where.File, ":", Where.Line, ": ");
  return concat("accc: ", Where.Function, *Where.Function ? ": " : "");
}

} // namespace

std::ostream &operator<<(std::ostream &Stream, Span Bytes) {
  return Stream << Bytes.size() << " bytes at 0x" << std::hex << Bytes.Begin
                << std::dec;
}

std::string quote(const char *Name) {
  return Name ? concat("'", Name, "'") : "the data";
}

void printLine(const std::string &Line) {
  std::fprintf(stderr, "%s\n", Line.c_str());
}

void warn(const Site &Where, const std::string &Message) {
  static std::mutex Mutex;
  static auto &Said = *new std::set<std::string>;
  std::string Line = prefix(Where) + "warning: " + Message;
  std::lock_guard Lock(Mutex);
  if (Said.insert(Line).second)
    printLine(Line);
}

void stop(const Site &Where, const std::string &Message) {
  std::fflush(nullptr);
  printLine(prefix(Where) + "error: " + Message);
  // Exit handlers would go on with stale data.
  std::_Exit(EXIT_FAILURE);
}

void throwFault(cl_int Status, const char *Call, const char *Name) {
  throw Fault(describe(Status, Call, Name));
}

std::string explain(const std::exception &Error) {
  if (const auto *Failed = dynamic_cast<const cl::Error *>(&Error))
    return describe(Failed->err(), Failed->what(), nullptr);
  return Error.what();
}

} // namespace accc::runtime
