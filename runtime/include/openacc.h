/*===- openacc.h - The OpenACC 3.4 runtime library ----------------*- C -*-===*/

#ifndef ACCC_OPENACC_H
#define ACCC_OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum acc_device_t {
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 3,
  /* The default devices, where there is no NVIDIA one. */
  acc_device_nvidia = 4,
  acc_device_radeon = 5,
  /* Any OpenCL device; and the type of one that is no NVIDIA or AMD GPU. */
  acc_device_opencl = 7,
  acc_device_gpu = 8,
  /* An OpenCL device that runs on the host's cores. */
  acc_device_cpu = 9,
  acc_device_current = 10,
  /* The host's threads. As the current type, it reads as acc_device_host. */
  acc_device_multicore = 11
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 3,
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* Devices. */
int acc_get_num_devices(acc_device_t);
void acc_set_device_type(acc_device_t);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int, acc_device_t);
int acc_get_device_num(acc_device_t);
size_t acc_get_property(int, acc_device_t, acc_device_property_t);
const char *acc_get_property_string(int, acc_device_t, acc_device_property_t);
void acc_init(acc_device_t);
void acc_init_device(int, acc_device_t);
void acc_shutdown(acc_device_t);
void acc_shutdown_device(int, acc_device_t);
int acc_on_device(acc_device_t);

/* Queues. A device's number comes last. */
int acc_async_test(int);
int acc_async_test_device(int, int);
int acc_async_test_all(void);
int acc_async_test_all_device(int);
void acc_wait(int);
void acc_wait_device(int, int);
void acc_wait_async(int, int);
void acc_wait_device_async(int, int, int);
void acc_wait_all(void);
void acc_wait_all_device(int);
void acc_wait_all_async(int);
void acc_wait_all_device_async(int, int);
int acc_wait_any(int, int[]);
int acc_wait_any_device(int, int[], int);
int acc_get_default_async(void);
void acc_set_default_async(int);

/* Mapped data. A queue comes last. */
void *acc_copyin(void *, size_t);
void acc_copyin_async(void *, size_t, int);
void *acc_create(void *, size_t);
void acc_create_async(void *, size_t, int);
void acc_copyout(void *, size_t);
void acc_copyout_async(void *, size_t, int);
void acc_copyout_finalize(void *, size_t);
void acc_copyout_finalize_async(void *, size_t, int);
void acc_delete(void *, size_t);
void acc_delete_async(void *, size_t, int);
void acc_delete_finalize(void *, size_t);
void acc_delete_finalize_async(void *, size_t, int);
void acc_update_device(void *, size_t);
void acc_update_device_async(void *, size_t, int);
void acc_update_self(void *, size_t);
void acc_update_self_async(void *, size_t, int);
void acc_attach(void **);
void acc_attach_async(void **, int);
void acc_detach(void **);
void acc_detach_async(void **, int);
void acc_detach_finalize(void **);
void acc_detach_finalize_async(void **, int);
int acc_is_present(void *, size_t);
void *acc_deviceptr(void *);
void *acc_hostptr(void *);

/* Device memory. A destination comes before its source. */
void *acc_malloc(size_t);
void acc_free(void *);
void acc_map_data(void *, void *, size_t);
void acc_unmap_data(void *);
void acc_memcpy_to_device(void *, void *, size_t);
void acc_memcpy_to_device_async(void *, void *, size_t, int);
void acc_memcpy_from_device(void *, void *, size_t);
void acc_memcpy_from_device_async(void *, void *, size_t, int);
void acc_memcpy_device(void *, void *, size_t);
void acc_memcpy_device_async(void *, void *, size_t, int);
void acc_memcpy_d2d(void *, void *, size_t, int, int);
void acc_memcpy_d2d_async(void *, void *, size_t, int, int, int);

/* Names from earlier versions. */
void *acc_pcopyin(void *, size_t);
void *acc_present_or_copyin(void *, size_t);
void *acc_pcreate(void *, size_t);
void *acc_present_or_create(void *, size_t);
void acc_async_wait(int);
void acc_async_wait_all(void);

/* The OpenCL objects behind the current device; null on the host. They stay
   the runtime's, so do not release them. */
void *acc_get_current_opencl_device(void);
void *acc_get_current_opencl_context(void);
/* The cl_command_queue of an async value, or of acc_async_sync. */
void *acc_get_opencl_queue(int);
/* The cl_mem that holds present data or a device address, and the byte offset
   in it. It lasts as long as the data is on the device. */
void *acc_get_opencl_buffer(const void *, size_t *);

/* The same for CUDA; null under another driver. The device is the address of a
   CUdevice, and the context is that device's primary one. */
void *acc_get_current_cuda_device(void);
void *acc_get_current_cuda_context(void);
/* The cudaStream_t of an async value, or of acc_async_sync. */
void *acc_get_cuda_stream(int);
/* Makes a stream of the program's serve that value. Returns 1 if it could. */
int acc_set_cuda_stream(int, void *);

#ifdef __cplusplus
}
#endif

#endif /* ACCC_OPENACC_H */
