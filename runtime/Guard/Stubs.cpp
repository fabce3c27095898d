//===- Stubs.cpp - Code that takes the place of an import -----------------===//

#include "Guard/Stubs.h"
#include "Guard/Guard.h"

#include <cerrno>
#include <utility>

#ifdef __x86_64__
#define ACCC_TRAP_COUNT 4096
#else
#define ACCC_TRAP_COUNT 0
#endif
#define ACCC_SPELL(Number) #Number
#define ACCC_SPELL_VALUE(Macro) ACCC_SPELL(Macro)

extern "C" {
[[gnu::visibility("hidden"),
  gnu::used]] accc::runtime::Int AcccTrapTargets[ACCC_TRAP_COUNT + 1];
[[gnu::visibility("hidden")]] extern const char AcccTraps[];
[[gnu::visibility("hidden"), gnu::used]] void acccSpringTrap(int Index);
}

#ifdef __x86_64__
// Each trap takes 16 bytes, and leaves its number in r11, which holds no
// argument. No function of the C library or MPI takes a wide vector.
asm(R"(
  .pushsection .text
  .p2align 4
AcccTraps:
  .set .Lnumber, 0
  .rept )" ACCC_SPELL_VALUE(ACCC_TRAP_COUNT) R"(
  endbr64
  mov $.Lnumber, %r11d
  jmp 1f
  .p2align 4
  .set .Lnumber, .Lnumber + 1
  .endr
1:
  .cfi_startproc
  cmpb $0, AcccIsAllHome(%rip)
  jne 2f
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp name, rax, rdi, rsi, rdx, rcx, r8, r9, r11
  push %\name
  .endr
  sub $128, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r11d, %edi
  call acccSpringTrap
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \number(%rsp), %xmm\number
  .endr
  add $128, %rsp
  .irp name, r11, r9, r8, rcx, rdx, rsi, rdi, rax
  pop %\name
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
2:
  lea AcccTrapTargets(%rip), %r10
  jmp *(%r10, %r11, 8)
  .cfi_endproc
  .popsection
)");
#endif

namespace accc::runtime {

namespace {

struct Wrapped {
  Call::Function *Real;
  const char *Name;
  const Wrapper *How;
};

constexpr size_t WrapperCount = 256;
Wrapped Wrappings[WrapperCount];
size_t WrappersMade = 0;

const char *TrapNames[ACCC_TRAP_COUNT + 1];
Int TrapsMade = 0;

[[gnu::noinline]] Int callWrapped(const Wrapped &Function,
                                  const Call::Arguments &Values) {
  return Call(Function.Real, Function.Name, Values).make(*Function.How);
}

template <size_t Index, typename... Arguments>
Int wrapperNumber(Arguments... Values) {
  return callWrapped(Wrappings[Index], {Values...});
}

template <size_t... Indices>
constexpr auto listWrappers(std::index_sequence<Indices...>) {
  return std::array<Call::Function *, WrapperCount>{wrapperNumber<Indices>...};
}

} // namespace

Int makeWrapper(Int Real, const char *Name, const Wrapper &How) {
  static constexpr auto Code =
      listWrappers(std::make_index_sequence<WrapperCount>());
  size_t Index = 0;
  while (Index < WrappersMade && toAddress(Wrappings[Index].Real) != Real)
    ++Index;
  if (Index == WrapperCount)
    return 0;
  if (Index == WrappersMade)
    Wrappings[WrappersMade++] = {reinterpret_cast<Call::Function *>(Real), Name,
                                 &How};
  return toAddress(Code[Index]);
}

Int makeTrap([[maybe_unused]] Int Real, [[maybe_unused]] const char *Name) {
#if ACCC_TRAP_COUNT
  constexpr Int TrapBytes = 16;
  // A function is to have one address in all modules.
  Int Index = std::find(AcccTrapTargets, AcccTrapTargets + TrapsMade, Real) -
              AcccTrapTargets;
  if (Index < ACCC_TRAP_COUNT) {
    TrapsMade = std::max(TrapsMade, Index + 1);
    AcccTrapTargets[Index] = Real;
    TrapNames[Index] = Name;
    return toAddress(AcccTraps) + Index * TrapBytes;
  }
#endif
  return 0;
}

} // namespace accc::runtime

void acccSpringTrap(int Index) {
  int Errno = errno;
  accc::runtime::switchOff("the program calls ",
                           accc::runtime::TrapNames[Index]);
  errno = Errno;
}
