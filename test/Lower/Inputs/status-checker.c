#include <fenv.h>

int divided_by_zero(void) { return fetestexcept(FE_DIVBYZERO) != 0; }
