// RUN: accc -fsyntax-only %s 2>&1 | count 0
// RUN: accc -fsyntax-only -Minfo %s 2>&1 | FileCheck %s --strict-whitespace
// RUN: accc -fsyntax-only -Mneginfo %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NEG --implicit-check-not=Generating
// RUN: accc -fsyntax-only %s --acc-report=%t.json --acc-report=%t.sarif --acc-report=%t.html
// RUN: python3 -m json.tool --sort-keys %t.json | FileCheck %s --check-prefix=JSON
// RUN: python3 -m json.tool --sort-keys %t.sarif | FileCheck %s --check-prefix=SARIF
// RUN: FileCheck %s --check-prefix=HTML --implicit-check-not='<script' < %t.html

void twice(float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = 2 * b[i]; // </script><script>
}

void squares(float *a, int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * a[i - 1];
}

// CHECK:{{^}}twice:
// CHECK-NEXT:{{^}}     11, Generating copy
// CHECK-NEXT:{{^}}         Generating copy
// CHECK:{{^}}     12, Loop is parallelizable
// CHECK-NEXT:{{^}}         Accelerator kernel generated
// CHECK-NEXT:{{^}}         12, #pragma acc for parallel
// CHECK:{{^}}squares:
// CHECK:{{^}}     18, Loop carried dependence of 'a' prevents parallelization

// NEG-NOT: twice
// NEG: squares:
// NEG: 18, Loop carried dependence of 'a'

// JSON: "function": "twice",
// JSON-NEXT: "line": 11,
// JSON-NEXT: "offloaded": true,
// JSON: "function": "squares",
// JSON-NEXT: "line": 17,
// JSON-NEXT: "offloaded": false,
// JSON: "kind": "refusal",
// JSON: "version": 1

// SARIF: "level": "warning",
// SARIF: "fullyQualifiedName": "squares",
// SARIF: "uri": "file:///{{.*}}formats.c"
// SARIF: "ruleId": "refusal/no-parallel-kernels"
// SARIF: "version": "2.1.0"

// HTML: <code>twice</code><td><span class="tag parallel">device
// HTML: <code>squares</code><td><span class="tag blocked">host
// HTML: <div class="line parallel"><b>12</b>
// HTML: // &lt;/script&gt;
// HTML: <div class="line blocked"><b>18</b>
