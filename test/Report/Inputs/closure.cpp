void scale(float *a, float by, int n) {
  auto times = [by](float x) { return by * x; };
  // REMEDY: Leave out --acc-host-compiler
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = times(a[i]);
}
