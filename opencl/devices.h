/* Finds devices, and asks what they can do. */
#ifndef PO_OPENCL_DEVICES_H
#define PO_OPENCL_DEVICES_H

#include "cl.h"

typedef struct po_cl_device {
    po_opencl_device listing;
    cl_platform_id platform;
    size_t largest_buffer;
    bool is_host;        /* A CPU, which computes on the host's arrays where they are. */
    bool is_integrated;  /* It has no memory of its own. */
    bool caps_registers; /* Its compiler takes NVIDIA's options. */
    bool has_watchdog;   /* Or may have one. */
} po_cl_device;

cl_int po_cl_describe(cl_device_id id, po_cl_device *device);

/* The first device of po_opencl_list_devices(), usable or not. */
cl_int po_cl_best_device(po_cl_device *device);

#endif
