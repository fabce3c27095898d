//===- Modules.cpp - CUDA's modules and kernels ---------------------------===//

#include "CUDA/Compiler.h"
#include "CUDA/CudaDriver.h"

#include <cstring>

namespace accc::runtime::cuda {

static Module &native(driver::Module Handle) {
  return *reinterpret_cast<Module *>(Handle);
}

KernelNode Launch::asNode() const {
  thread_local std::vector<void *> Places;
  Places.clear();
  for (const Int &Argument : Code.Arguments)
    Places.push_back(const_cast<Int *>(&Argument));
  return {Code.Function,
          {Groups[0], Groups[1], Groups[2]},
          {Items[0], Items[1], Items[2]},
          0,
          Places.data()};
}

void Launch::run(CUstream On) const {
  check(Cu.LaunchKernel(Code.Function, Groups[0], Groups[1], Groups[2],
                        Items[0], Items[1], Items[2], 0, On, asNode().Arguments,
                        nullptr),
        "cuLaunchKernel", Name);
}

ModuleSource CudaDriver::adapt(const ModuleSource &Source) const {
  // The default of 1 MiB would lose lines. It is fixed once a kernel has
  // printed.
  constexpr size_t PrintedBytes = 64 * MiB;
  if (Source.Text.find("printf(") != std::string::npos) {
    InContext Current(Context);
    Cu.CtxSetLimit(Limit::PrintfBytes, PrintedBytes);
  }
  return asCuda(Source, Info);
}

OwnedModule CudaDriver::loadBinary(const std::string &Binary) {
  InContext Current(Context);
  CUmodule Loaded = nullptr;
  check(Cu.ModuleLoadData(&Loaded, Binary.data()), "cuModuleLoadData");
  auto Unload = [this](CUmodule Old) {
    InContext Again(Context);
    Cu.ModuleUnload(Old);
  };
  return {*this,
          reinterpret_cast<driver::Module>(new Module{{Loaded, Unload}, ""})};
}

OwnedModule CudaDriver::compile(const ModuleSource &Adapted) {
  std::string Binary = compileToBinary(Adapted);
  OwnedModule Built = loadBinary(Binary);
  native(Built).Binary = std::move(Binary);
  return Built;
}

std::string CudaDriver::binaryOf(driver::Module Built) {
  return native(Built).Binary;
}

OwnedModule CudaDriver::load(const std::string &Binary, const std::string &) {
  try {
    return loadBinary(Binary);
  } catch (const Fault &) {
    return {};
  }
}

void CudaDriver::release(driver::Module Old) { delete &native(Old); }

OwnedKernel CudaDriver::findKernel(driver::Module Built, const char *Name) {
  InContext Current(Context);
  Kernel Found = {native(Built).Loaded};
  check(Cu.ModuleGetFunction(&Found.Function, Found.Home.get(), Name),
        "cuModuleGetFunction", Name);
  return {*this, reinterpret_cast<driver::Kernel>(new Kernel(Found))};
}

int CudaDriver::mostItemsOf(driver::Kernel Code) {
  InContext Current(Context);
  int Most = 0;
  check(Cu.FuncGetAttribute(&Most, FunctionAttribute::MostThreads,
                            native(Code).Function),
        "cuFuncGetAttribute");
  return Most;
}

void CudaDriver::setArgument(driver::Kernel Code, unsigned Index,
                             const void *Value, size_t Bytes,
                             const char *Name) {
  std::vector<Int> &Arguments = native(Code).Arguments;
  if (Bytes > sizeof(Int))
    throw faultOf(Status::InvalidValue, "setting an argument", Name);
  Arguments.resize(std::max<size_t>(Arguments.size(), Index + 1));
  std::memcpy(&Arguments[Index], Value, Bytes);
}

void CudaDriver::release(driver::Kernel Old) { delete &native(Old); }

} // namespace accc::runtime::cuda
