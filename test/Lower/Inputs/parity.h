// A library that has a name in common with a builtin.
#pragma GCC system_header
int parity(int x) { return x % 7; }
