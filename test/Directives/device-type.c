// The clauses for our devices replace the general ones; others' are dropped.
// RUN: accc -fsyntax-only --acc-emit=%t %s
// RUN: FileCheck %s < %t/device-type.c

// clang-format off
void f(int n) {
// CHECK: {{^ *}}const accc_directive {{.*}}, (int)22,
#pragma acc update self(n) async(11) device_type(nvidia) async(22) device_type(*) async(33)
// CHECK: {{^ *}}const accc_directive {{.*}}, (int)33,
#pragma acc update self(n) async(11) device_type(radeon) async(22) device_type(*) async(33)
// CHECK: {{^ *}}const accc_directive {{.*}}, (int)11,
#pragma acc update self(n) async(11) device_type(radeon) async(22)
}
