/* Oclgrind's check for uninitialised values forgets all that it knows of a
   buffer when the host writes a part of it. Preloaded, this writes each changed
   buffer whole before a launch. Global memory then counts as initialised, and
   the check holds for variables and local memory. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define ORDER cl_uint count, const cl_event *before, cl_event *done

static cl_mem *changed;
static size_t changes;

static cl_mem note(cl_mem buffer) {
  for (size_t i = 0; i < changes; i++)
    if (changed[i] == buffer)
      return buffer;
  changed = realloc(changed, (changes + 1) * sizeof *changed);
  clRetainMemObject(buffer);
  return changed[changes++] = buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                      void *host, cl_int *status) {
  return note(NEXT(clCreateBuffer)(context, flags, size, host, status));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocks,
                            size_t at, size_t size, const void *from, ORDER) {
  return NEXT(clEnqueueWriteBuffer)(queue, note(to), blocks, at, size, from,
                                    count, before, done);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                           size_t begin, size_t at, size_t size, ORDER) {
  return NEXT(clEnqueueCopyBuffer)(queue, from, note(to), begin, at, size,
                                   count, before, done);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem to, const void *with,
                           size_t width, size_t at, size_t size, ORDER) {
  return NEXT(clEnqueueFillBuffer)(queue, note(to), with, width, at, size,
                                   count, before, done);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                              cl_uint axes, const size_t *first,
                              const size_t *global, const size_t *local,
                              ORDER) {
  while (changes) {
    cl_mem buffer = changed[--changes];
    size_t size;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    void *bytes = malloc(size);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    NEXT(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL,
                               NULL);
    free(bytes);
    clReleaseMemObject(buffer);
  }
  return NEXT(clEnqueueNDRangeKernel)(queue, kernel, axes, first, global, local,
                                      count, before, done);
}
