/* A device's context and queue, and buffers that grow. Whatever has been opened in part can be closed. */
#ifndef PO_OPENCL_RUNTIME_H
#define PO_OPENCL_RUNTIME_H

#include "devices.h"

typedef struct po_cl_runtime {
    po_cl_device device;
    cl_context context;
    cl_command_queue queue;
    bool out_of_order;
} po_cl_runtime;

/* For runtime->device, which must be the queue's if there is one. */
cl_int po_cl_open(po_cl_runtime *runtime, cl_command_queue queue);
void po_cl_close(po_cl_runtime *runtime);

/* Goes before each command, to make it wait for all earlier ones. */
cl_int po_cl_in_order(const po_cl_runtime *runtime);

/* Makes later commands wait for these events. */
cl_int po_cl_wait_for(const po_cl_runtime *runtime, cl_uint count, const cl_event *events);

cl_int po_cl_read(const po_cl_runtime *runtime, cl_mem memory, cl_bool blocking, void *bytes, size_t size);
cl_int po_cl_clear(const po_cl_runtime *runtime, cl_mem memory, size_t size);

/* Starts all zero. */
typedef struct po_cl_buffer {
    cl_mem memory;
    size_t size;
} po_cl_buffer;

/* The size to give a buffer that is too small: with room to grow, so that few calls allocate. */
size_t po_cl_next_size(const po_cl_runtime *runtime, const po_cl_buffer *buffer, size_t needed);

/* Makes sure of the size, and may lose the contents. */
cl_int po_cl_reserve(const po_cl_runtime *runtime, po_cl_buffer *buffer, size_t size, cl_mem_flags flags);

/* Makes sure of the size, and keeps the contents, also on failure. */
cl_int po_cl_extend(const po_cl_runtime *runtime, po_cl_buffer *buffer, size_t size);

/* Enqueues a write of the bytes as they are now, and does not wait for it. */
cl_int po_cl_send(const po_cl_runtime *runtime, cl_mem memory, size_t offset, const void *bytes, size_t size);

/* Commands that are pending keep the memory until they end. */
void po_cl_release(po_cl_buffer *buffer);

#endif
