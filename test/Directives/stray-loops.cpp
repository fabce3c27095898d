// A `loop` in a virtual method is stray unless a region may call that method.
// RUN: accc++ -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
struct Step {
  virtual void on_host(int *a) const = 0;
  virtual void on_device(int *a) const = 0;
};

struct Clear final : Step {
  void on_host(int *a) const override;
  void on_device(int *a) const override {
#pragma acc loop
    for (int i = 0; i < 100; i++)
      a[i] = 0;
  }
};

void Clear::on_host(int *a) const {
#pragma acc data present(a[0:100])
#pragma acc loop independent
  // CHECK: stray-loops.cpp:[[@LINE-1]]:{{.*}} warning: this 'loop' is outside any compute construct or routine
  for (int i = 0; i < 100; i++)
    a[i] = 0;
}

void run(const Step &step, int *a) {
  step.on_host(a);
#pragma acc parallel
  step.on_device(a);
}
