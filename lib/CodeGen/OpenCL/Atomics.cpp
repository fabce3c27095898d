//===- Atomics.cpp - Atomic updates in OpenCL C 1.2 -----------------------===//
//
// An update that OpenCL has a function for uses it. Any other, and any on a
// narrow or floating type, repeats a compare-and-swap on the word around it.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/OpenCL/OpenCLPrinter.h"

#include "IR/Build.h"

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

bool OpenCLPrinter::nativeAtomic(const Atomic &Update,
                                 const std::string &Address) {
  struct Row {
    Op Kind;
    const char *Name;
    /// In cl_khr_int64_base_atomics.
    bool AlsoWide;
  };
  static constexpr Row Rows[] = {
      {Op::Add, "add", true},     {Op::Sub, "sub", true},
      {Op::Min, "min", false},    {Op::Max, "max", false},
      {Op::BitAnd, "and", false}, {Op::BitOr, "or", false},
      {Op::BitXor, "xor", false}};
  Type Ty = Update.Place->Ty;
  std::optional<SimpleUpdate> Simple = asSimpleUpdate(Update);
  if (!Simple || sizeOf(Ty) < 4)
    return false;
  const Row *R = std::ranges::find(Rows, Simple->Kind, &Row::Kind);
  ExprRef Other = Simple->Operand;
  std::string Function =
      (sizeOf(Ty) == 8 ? "atom_" : "atomic_") + std::string(R->Name);
  if (isFloat(Ty)) {
    if (!R->AlsoWide || Update.Place->Memory->Kind == Storage::Group)
      return false;
    Function = Helpers.require(TypedHelper::AtomicAdd, Ty);
    Other = R->Kind == Op::Sub ? unary(Op::Neg, Other) : Other;
  } else if (sizeOf(Ty) == 8 && !R->AlsoWide) {
    return false;
  }
  line("{0} = {1}({2}, {3});", nameOf(Update.Old), Function, Address,
       expr(Other));
  return true;
}

void OpenCLPrinter::compareAndSwap(const Atomic &Update,
                                   const std::string &Address) {
  Type Ty = Update.Place->Ty;
  unsigned Size = sizeOf(Ty);
  std::string Space = qualifiersOf(Update.Place->Memory),
              Bits = Size == 8 ? "ulong" : "uint";
  std::string Start = Address, Old = "as_" + typeName(Ty) + "(accc_expected)";
  std::string New = formatv("as_{0}(({1}){2})", Bits, typeName(Ty),
                            expr(Update.Value, Prefix));
  braces("", [&] {
    if (Size < 4) {
      Helpers.require(Helper::ShiftOf);
      line("uint accc_byte = (uint)((size_t){0} & 3);", Address);
      line("uint accc_shift = ACCC_SHIFT_OF(accc_byte, {0});", Size);
      Start = formatv("(({0}char *){1} - accc_byte)", Space, Address);
      Old = "(" + typeName(Ty) + ")(accc_expected >> accc_shift)";
      New = formatv("(accc_expected & ~({0}U << accc_shift)) | ((uint){1} & "
                    "{0}U) << accc_shift",
                    (1U << 8 * Size) - 1, expr(Update.Value, Prefix));
    }
    line("volatile {0}{1} *accc_word = (volatile {0}{1} *){2};", Space, Bits,
         Start);
    line("{0} accc_seen = *accc_word, accc_expected;", Bits);
    braces(
        "do",
        [&] {
          line("accc_expected = accc_seen;");
          line("{0} = {1};", nameOf(Update.Old), Old);
          line("accc_seen = {0}_cmpxchg(accc_word, accc_expected, {1});",
               Size == 8 ? "atom" : "atomic", New);
        },
        "} while (accc_seen != accc_expected);");
  });
}

void OpenCLPrinter::atomic(const Atomic &Update, const std::string &Address) {
  if (sizeOf(Update.Place->Ty) == 8)
    Helpers.require(Helper::WideAtomics);
  if (!Update.Value)
    line("{0} = *(volatile {1}{2} *){3};", nameOf(Update.Old),
         qualifiersOf(Update.Place->Memory), typeName(Update.Place->Ty),
         Address);
  else if (!nativeAtomic(Update, Address))
    compareAndSwap(Update, Address);
}

} // namespace accc::codegen
