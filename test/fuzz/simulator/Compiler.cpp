//===- Compiler.cpp - OpenCL C to the host's code, unoptimized ------------===//

#include "Simulator.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <dlfcn.h>

using namespace llvm;

namespace accc::simulator {

static std::unique_ptr<Module> parse(const std::string &Source,
                                     const std::string &Options,
                                     LLVMContext &Context, std::string &Log) {
  SmallVector<const char *> Arguments = {"-xcl",
                                         "-finclude-default-header",
                                         "-fdeclare-opencl-builtins",
                                         "-isystem",
                                         CLANG_HEADERS,
                                         "-disable-llvm-passes",
                                         "-O0",
                                         "-disable-llvm-verifier",
                                         "-fno-caret-diagnostics",
                                         "kernels.cl"};
  BumpPtrAllocator Memory;
  StringSaver Words(Memory);
  cl::TokenizeGNUCommandLine(Options, Words, Arguments);

  raw_string_ostream Messages(Log);
  clang::DiagnosticOptions Style;
  clang::TextDiagnosticPrinter Printer(Messages, Style);
  clang::CompilerInstance Clang;
  Clang.createVirtualFileSystem();
  Clang.createDiagnostics(&Printer, false);
  clang::CompilerInvocation::CreateFromArgs(Clang.getInvocation(), Arguments,
                                            Clang.getDiagnostics());
  Clang.getDiagnostics().setIgnoreAllWarnings(true);
  Clang.getPreprocessorOpts().addRemappedFile(
      "kernels.cl", MemoryBuffer::getMemBufferCopy(Source).release());
  clang::EmitLLVMOnlyAction Action(&Context);
  return Clang.ExecuteAction(Action) ? Action.takeModule() : nullptr;
}

static bool reachesBarrier(const Function &Caller) {
  return Caller.getName() == "_Z7barrierj" ||
         any_of(instructions(Caller), [](const Instruction &Step) {
           const auto *Call = dyn_cast<CallInst>(&Step);
           return Call && reachesBarrier(*Call->getCalledFunction());
         });
}

/// Adds the function that Code::Entry stands for.
static void addEntry(Function &Kernel, Code &Result) {
  IRBuilder<> Emit(Kernel.getContext());
  Type *Pointer = Emit.getPtrTy();
  Function *Entry =
      Function::Create(FunctionType::get(Emit.getVoidTy(), Pointer, false),
                       Function::ExternalLinkage, "entry." + Kernel.getName(),
                       Kernel.getParent());
  Entry->addFnAttr(Attribute::NoUnwind);
  Emit.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", Entry));
  std::vector<Value *> Arguments;
  for (Type *Parameter : Kernel.getFunctionType()->params()) {
    Value *Slot =
        Emit.CreateConstGEP1_64(Pointer, Entry->getArg(0), Arguments.size());
    Arguments.push_back(
        Emit.CreateLoad(Parameter, Emit.CreateLoad(Pointer, Slot)));
    Result.Parameters.push_back(Parameter->getPrimitiveSizeInBits() / 8);
  }
  Kernel.setCallingConv(CallingConv::C);
  Emit.CreateCall(&Kernel, Arguments);
  Emit.CreateRetVoid();
}

/// Moves the kernel's `__local` arrays to memory that the runner can spoil.
static void placeLocalArrays(Function &Kernel, Code &Result) {
  for (GlobalVariable &Array : Kernel.getParent()->globals()) {
    if (Array.isConstant() ||
        !Array.getName().starts_with(Kernel.getName().str() + "."))
      continue;
    size_t Bytes = Array.getDataLayout().getTypeAllocSize(Array.getValueType());
    char *Memory = new (std::align_val_t{64}) char[Bytes];
    Result.LocalArrays.emplace_back(Memory, Bytes);
    Array.replaceAllUsesWith(ConstantExpr::getIntToPtr(
        ConstantInt::get(Type::getInt64Ty(Kernel.getContext()),
                         reinterpret_cast<uintptr_t>(Memory)),
        Array.getType()));
  }
}

static Code describe(Function &Kernel) {
  Code Result = {.HasBarrier = reachesBarrier(Kernel)};
  if (const MDNode *Size = Kernel.getMetadata("reqd_work_group_size"))
    for (auto [Items, Operand] : zip(Result.RequiredSize, Size->operands()))
      Items = mdconst::extract<ConstantInt>(Operand)->getZExtValue();
  addEntry(Kernel, Result);
  placeLocalArrays(Kernel, Result);
  return Result;
}

static orc::LLJIT &jit() {
  static orc::LLJIT &Instance = *[] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    auto Machine = cantFail(orc::JITTargetMachineBuilder::detectHost());
    // The built-in functions take vectors as the plainest CPU does.
    Machine.setCPU("").setFeatures("").setCodeGenOptLevel(
        CodeGenOptLevel::None);
    return cantFail(
               orc::LLJITBuilder().setJITTargetMachineBuilder(Machine).create())
        .release();
  }();
  return Instance;
}

/// A place for one program's symbols, from which the built-ins are seen.
static orc::JITDylib &newLibrary() {
  static int Count = 0;
  Dl_info Self;
  dladdr(reinterpret_cast<void *>(&newLibrary), &Self);
  orc::JITDylib &Library =
      cantFail(jit().createJITDylib(std::to_string(Count++)));
  Library.addGenerator(
      cantFail(orc::DynamicLibrarySearchGenerator::Load(Self.dli_fname, 0)));
  return Library;
}

std::map<std::string, Code> compile(const std::string &Source,
                                    const std::string &Options,
                                    std::string &Log) {
  orc::JITDylib &Library = newLibrary();
  auto Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> Parsed = parse(Source, Options, *Context, Log);
  if (!Parsed)
    return {};
  std::map<std::string, Code> Kernels;
  for (Function &Each : *Parsed)
    if (Each.getCallingConv() == CallingConv::SPIR_KERNEL)
      Kernels[Each.getName().str()] = describe(Each);
  cantFail(jit().addIRModule(Library, {std::move(Parsed), std::move(Context)}));
  for (auto &[Name, Kernel] : Kernels) {
    Expected<orc::ExecutorAddr> Found = jit().lookup(Library, "entry." + Name);
    if (!Found) {
      Log = toString(Found.takeError());
      return {};
    }
    Kernel.Entry = Found->toPtr<decltype(Kernel.Entry)>();
  }
  return Kernels;
}

} // namespace accc::simulator
