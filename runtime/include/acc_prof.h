/*===- acc_prof.h - The earlier name of acc_callback.h ------------*- C -*-===*/

#include "acc_callback.h"
