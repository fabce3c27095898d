//===- Atomics.cpp - Atomic updates in OpenCL C 1.2 -----------------------===//
//
// An update that OpenCL has a function for uses it. Any other, and any on a
// narrow or floating type, repeats a compare-and-swap on the word around it.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/KernelPrinter.h"

#include "IR/Build.h"

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

/// \p E without conversions that only change its sign.
static ExprRef sameBits(ExprRef E) {
  while (E->Kind == Op::Cast && !isFloat(E->Ty) && !isFloat(E->Ops[0]->Ty) &&
         sizeOf(E->Ty) == sizeOf(E->Ops[0]->Ty))
    E = E->Ops[0];
  return E;
}

bool KernelPrinter::nativeAtomic(const Atomic &Update,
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
  ExprRef Value = sameBits(Update.Value);
  const Row *R = llvm::find_if(
      Rows, [&](const Row &Other) { return Other.Kind == Value->Kind; });
  if (R == std::end(Rows) || sizeOf(Ty) < 4 ||
      ((R->Kind == Op::Min || R->Kind == Op::Max) && Value->Ty != Ty))
    return false;
  bool OldFirst = asVar(sameBits(Value->Ops[0])) == Update.Old;
  ExprRef Other = cast(Ty, Value->Ops[OldFirst]);
  if (asVar(sameBits(Value->Ops[!OldFirst])) != Update.Old ||
      mentions(Other, Update.Old) || (R->Kind == Op::Sub && !OldFirst))
    return false;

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

void KernelPrinter::compareAndSwap(const Atomic &Update,
                                   const std::string &Address) {
  Type Ty = Update.Place->Ty;
  unsigned Size = sizeOf(Ty);
  std::string Space = spaceOf(Update.Place->Memory),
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

void KernelPrinter::atomic(const Atomic &Update) {
  std::string Space = spaceOf(Update.Place->Memory);
  if (sizeOf(Update.Place->Ty) == 8)
    Helpers.require(Helper::WideAtomics);
  std::string Address = "&" + expr(Update.Place, Prefix);
  if (Space.empty() || !Update.Value) {
    line("{0} = *(volatile {1}{2} *){3};", nameOf(Update.Old), Space,
         typeName(Update.Place->Ty), Address);
    if (Update.Value)
      line("{0} = {1};", expr(Update.Place), expr(Update.Value));
  } else if (!nativeAtomic(Update, Address)) {
    compareAndSwap(Update, Address);
  }
}

} // namespace accc::codegen
