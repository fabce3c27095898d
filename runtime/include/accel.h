/*===- accel.h - The PGI Accelerator runtime library --------------*- C -*-===*/

#ifndef ACCC_ACCEL_H
#define ACCC_ACCEL_H

#include "openacc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same as acc_set_device_type and acc_get_device_type. */
void acc_set_device(acc_device_t);
acc_device_t acc_get_device(void);

#ifdef __cplusplus
}
#endif

#endif /* ACCC_ACCEL_H */
