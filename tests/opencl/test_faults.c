/* Each OpenCL call and each allocation of a back end's life fails in turn. */
#include <string.h>

#include "crowd.h"

typedef struct life {
    po_opencl_options options;
    size_t pair_count;
    bool resident;
} life;

/* True if the call met the fault, and so must be repeated. */
static bool met_fault(po_status status, po_backend *backend)
{
    if (status == PO_OK)
        return false;
    assert_non_null(record.failed_call);
    const bool of_host = strncmp(record.failed_call, "cl", 2) != 0;
    assert_int_equal(status, of_host                            ? PO_ERROR_MEMORY
                             : driver.error == CL_INVALID_VALUE ? PO_ERROR_DEVICE
                                                                : PO_ERROR_DEVICE_MEMORY);
    if (backend)
        assert_int_equal(po_opencl_last_error(backend), of_host ? CL_OUT_OF_HOST_MEMORY : driver.error);
    record.failed_call = NULL;
    return true;
}

static void run_batch(po_backend *backend, crowd *c, const po_opencl_batch *resident)
{
    cl_event done = NULL;
    while (resident && met_fault(po_opencl_enqueue(backend, resident, 0, NULL, &done), backend))
        assert_null(done);
    for (po_status status; !resident && met_fault(status = collide(backend, &c->batch), backend);)
        for (size_t i = 0; i < c->batch.pair_count; ++i)
            assert_true(c->contacts[i].state == PO_INVALID && c->contacts[i].status == (int32_t)status);
    const long failing_call = driver.failing_call;
    driver.failing_call = 0;
    if (resident) {
        assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
        clReleaseEvent(done);
        download(backend, resident, c->contacts);
    }
    expect_right_contacts(&c->batch);
    driver.failing_call = failing_call;
}

/* False if the life was over before that call. */
static bool live(life l, long failing_call)
{
    crowd *c = crowd_of(l.pair_count, WALL + 1);
    const po_opencl_batch resident = upload(&c->batch);
    char log[64];
    l.options.struct_size = sizeof l.options;
    l.options.log = log;
    l.options.log_size = sizeof log;
    driver.failing_call = failing_call;
    driver.error = failing_call % 2 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_VALUE;

    po_backend *backend;
    while (met_fault(po_backend_create_opencl(&l.options, &backend), NULL))
        assert_null(backend);
    for (uint32_t kind = 0, index; kind <= WALL; ++kind) {
        while (met_fault(po_backend_add_shape(backend, kinds[kind], &index), backend))
            assert_int_equal(index, UINT32_MAX);
        assert_int_equal(index, kind);
    }
    run_batch(backend, c, l.resident ? &resident : NULL);
    po_backend_destroy(backend);

    const bool reached = driver.failing_call == 0;
    driver.failing_call = 0;
    release(&resident);
    return reached;
}

static void fail_each_call(life l)
{
    const long held = record.held;
    long failing_call = 1;
    for (; live(l, failing_call); ++failing_call)
        assert_int_equal(record.held, held);
    assert_true(failing_call > 100);
}

static void faults_in_place_leave_the_back_end_usable(void **state)
{
    (void)state;
    fail_each_call((life){.pair_count = 12});
}

static void faults_in_transfers_leave_the_back_end_usable(void **state)
{
    (void)state;
    disguise_as_gpu();
    fail_each_call((life){.options.max_buffer_size = 1 << 16, .pair_count = 260}); /* Two pieces. */
}

static void faults_in_the_hosts_queue_leave_the_back_end_usable(void **state)
{
    (void)state;
    cl_command_queue queue =
        clCreateCommandQueue(driver_context, driver_device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    fail_each_call((life){.options.queue = queue, .pair_count = 12, .resident = true});
    clReleaseCommandQueue(queue);
}

int run_tests_of_faults(void)
{
    const struct CMUnitTest faults[] = {DEVICE_TEST(faults_in_place_leave_the_back_end_usable),
                                        DEVICE_TEST(faults_in_transfers_leave_the_back_end_usable),
                                        DEVICE_TEST(faults_in_the_hosts_queue_leave_the_back_end_usable)};
    return cmocka_run_group_tests(faults, NULL, NULL);
}
