//===- ProgramText.h - Kernels as they are printed --------------*- C++ -*-===//

#ifndef ACCC_IR_PROGRAMTEXT_H
#define ACCC_IR_PROGRAMTEXT_H

#include <string>
#include <vector>

namespace accc::ir {

struct KernelText {
  std::string Name;
  /// Of the user's loop.
  unsigned Line = 0;
  /// Its parameters, and the pointers that it makes from them.
  std::string Head = {};
  std::string Body = {};

  std::string whole() const { return "\n" + Head + Body; }
};

struct ProgramText {
  /// The definitions that the kernels use.
  std::string Preamble;
  std::vector<KernelText> Kernels;

  std::string whole() const {
    std::string Text = Preamble;
    for (const KernelText &Kernel : Kernels)
      Text += Kernel.whole();
    return Text;
  }
};

} // namespace accc::ir

#endif // ACCC_IR_PROGRAMTEXT_H
