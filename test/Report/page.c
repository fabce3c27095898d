// The page of a real run, as a real browser lays it out.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/probe.html . && cp %s '<img src=x>.c'
// RUN: accc -O1 '<img src=x>.c' -o program
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_PROFILE=trace.json ./program
// RUN: accc-info --peaks > peaks.json
// RUN: accc -fsyntax-only '<img src=x>.c' --acc-report=page.html \
// RUN:   --acc-use-profile=trace.json --acc-use-profile=peaks.json
// RUN: env HOME=%t chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \
// RUN:   --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
// RUN:   --allow-file-access-from-files --dump-dom probe.html 2> browser.log \
// RUN:   | sed 's/&lt;/</g; s/&gt;/>/g' | FileCheck %s

// RUN: head -c 700 trace.json > short.json
// RUN: not accc -fsyntax-only %s --acc-report=page.html --acc-use-profile=short.json 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not accc -fsyntax-only %s --acc-report=page.html --acc-use-profile=program 2>&1 | FileCheck %s --check-prefix=FOREIGN
// RUN: not accc -fsyntax-only %s --acc-use-profile=trace.json 2>&1 | FileCheck %s --check-prefix=ALONE
// SHORT: error: 'short.json': the profile is cut short
// FOREIGN: error: 'program' is neither a trace
// ALONE: error: --acc-use-profile needs --acc-report=FILE.html

// CHECK: title accc report: <img src=x>.c
// CHECK-NEXT: foreign elements 0
// CHECK-NEXT: overflow false
// CHECK: timeline has compute
// CHECK: timeline has download
// CHECK: timeline has upload
// CHECK: roofline points 1 roofs 2

enum { N = 128 };
float a[N * N], b[N * N], c[N * N];

// CHECK: region product device
// CHECK: data a to the device 4*n*n {{6[5-9][.][0-9]}} kB up in
// CHECK: line [[@LINE+6]] green for (int i
// CHECK: line [[@LINE+6]] green,amber for (int k
// CHECK: line [[@LINE+7]] green,amber,green c[i * n + j] += a[i * n + k] * b[k * n + j]; // </script><script>document.title = 1</script>
// CHECK: kernel beside tiles {{[1-9] [0-9]+}} launches, {{.*}} Cached references {{.*}} __kernel void product_line{{.*}}get_local_id(
void product(int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j]; // </script><script>document.title = 1</script>
}

// CHECK: region squares host
// CHECK: line [[@LINE+5]] red for (int i
// CHECK: marked c[i]
// CHECK-NEXT: marked c[i - 1]
void squares(int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    c[i] = c[i - 1] * c[i - 1];
}

int main(void) {
  product(N);
  product(N);
  squares(N);
}
