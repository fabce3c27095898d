//===- HostPrinter.h - A plan's host code as C ------------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_HOSTPRINTER_H
#define ACCC_CODEGEN_HOSTPRINTER_H

#include "CodeGen/Printer.h"
#include "Schedule/Plan.h"

namespace accc::codegen {

/// Prints for a function that has `region`, `captures` and `arrays`, and that
/// returns 0 to give up.
class HostPrinter : public Printer {
protected:
  /// \p Symbol starts the names at file scope.
  explicit HostPrinter(std::string Symbol) : Symbol(std::move(Symbol)) {}

  size_t indexOf(const ir::Array *Memory) const;
  std::string entryOf(const ir::Array *Memory);
  std::string nameOfTable(const ir::Array *Memory);
  /// The address of a constant table.
  std::string tableOf(const ir::Array *Memory);

  const std::string Symbol;
  /// The program that is being printed, if any.
  const schedule::Program *Running = nullptr;
  /// The entries of `arrays`.
  ir::ArraySet Arrays;
  /// Those that the text so far needs.
  ir::ArraySet Tables;

private:
  Text special(const ir::ExprRef &E) override;
  void special(const ir::Stmt &S) override;
  void startIteration() override;
  std::string operand(char Letter, const Use &Call, size_t Index) override;

  /// An expression for what \p Fill, a call, puts at `&accc_value`.
  Text filled(ir::Type Ty, const std::string &Fill) const;
  /// The same for a call of the runtime. One that fails gives 0, which an
  /// earlier read of the same place may have ruled out as a divisor.
  Text fetched(ir::Type Ty, const std::string &Call) const;
  /// What the host's memory holds at \p Address.
  Text copied(ir::Type Ty, const std::string &Address) const;
  /// With the value of \p E in `accc_in`.
  Text with(const ir::ExprRef &E, const Text &Inside);
  Text load(const ir::ExprRef &E);
  Text peek(const ir::ExprRef &E);
  Text call(const ir::ExprRef &E);
  void launch(const ir::Effect &Call);
};

} // namespace accc::codegen

#endif // ACCC_CODEGEN_HOSTPRINTER_H
