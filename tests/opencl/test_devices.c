/* Choosing a device, and the ways in which that fails. */
#include <string.h>

#include "crowd.h"

static const disguise machine[] = {
    {CL_DEVICE_TYPE_GPU, 500, .is_unavailable = true}, {CL_DEVICE_TYPE_GPU, 400, .lacks_doubles = true},
    {CL_DEVICE_TYPE_CPU, 300, .is_integrated = true},  {CL_DEVICE_TYPE_GPU, 200, .is_integrated = true},
    {CL_DEVICE_TYPE_GPU, .compute_units = 10},         {CL_DEVICE_TYPE_GPU, .compute_units = 20}};

static void expect_no_backend(po_opencl_options options, po_status cause)
{
    po_backend *backend = (po_backend *)&options;
    options.struct_size = options.struct_size ? options.struct_size : sizeof options;
    assert_int_equal(po_backend_create_opencl(&options, &backend), cause);
    assert_null(backend);
}

static void the_best_device_is_listed_first(void **state)
{
    (void)state;
    driver = (driver_plan){.devices = machine, .device_count = 6};
    po_opencl_device devices[64];
    size_t count, all;
    assert_int_equal(po_opencl_list_devices(NULL, 0, &all), PO_OK);
    assert_int_equal(po_opencl_list_devices(devices, 64, &count), PO_OK);
    assert_int_equal(count, all);
    const size_t platforms = count / 6; /* Each shows the same machine. */
    for (size_t i = 0; i < 6; ++i) {
        const po_opencl_device *device = &devices[i * platforms];
        assert_ptr_equal(device->id, &machine[5 - i]);
        assert_int_equal(device->status, i < 4 ? PO_OK : i == 4 ? PO_ERROR_NO_DOUBLES : PO_ERROR_NO_DEVICE);
        assert_int_equal(device->is_gpu, i != 3);
        assert_true(device->name[0] && device->platform[0] && device->memory > 0);
    }
    po_backend *backend = backend_with((po_opencl_options){.device = devices[3 * platforms].id}, 1);
    assert_string_equal(po_backend_name(backend), devices[0].name);
    assert_int_equal(collide(backend, &crowd_of(5, 1)->batch), PO_OK);
    assert_int_equal(record.pinned_made, 0); /* It took the CPU. */
    po_backend_destroy(backend);
}

static void each_lack_has_its_own_status(void **state)
{
    (void)state;
    const po_opencl_options usual = {0};
    driver = (driver_plan){.devices = machine, .device_count = 0};
    expect_no_backend(usual, PO_ERROR_NO_DEVICE);
    driver.device_count = 1;
    expect_no_backend(usual, PO_ERROR_NO_DEVICE);
    driver.device_count = 2;
    expect_no_backend(usual, PO_ERROR_NO_DOUBLES);
    driver.device_count = 6;
    expect_no_backend((po_opencl_options){.device = (cl_device_id)&machine[1]}, PO_ERROR_NO_DOUBLES);
}

static void a_failed_build_comes_with_its_log(void **state)
{
    (void)state;
    char log[1024], cramped[5];
    driver.spoils_source = true;
    expect_no_backend((po_opencl_options){.log = log, .log_size = sizeof log}, PO_ERROR_BUILD);
    assert_non_null(strstr(log, "this source is spoilt"));
    expect_no_backend((po_opencl_options){.log = cramped, .log_size = sizeof cramped}, PO_ERROR_BUILD);
    assert_int_equal(strlen(cramped), 4);
}

static void faulty_options_are_refused(void **state)
{
    (void)state;
    size_t count = 1;
    assert_int_equal(po_opencl_list_devices(NULL, 1, &count), PO_ERROR_NULL);
    assert_int_equal(count, 0);
    assert_int_equal(po_opencl_list_devices(NULL, 0, NULL), PO_ERROR_NULL);
    assert_int_equal(po_backend_create_opencl(NULL, NULL), PO_ERROR_NULL);
    expect_no_backend((po_opencl_options){.struct_size = 3}, PO_ERROR_STRUCT_SIZE);
    expect_no_backend((po_opencl_options){.log_size = 10}, PO_ERROR_NULL);
    expect_no_backend((po_opencl_options){.max_buffer_size = 100}, PO_ERROR_OPTION);
    expect_no_backend((po_opencl_options){.pairs_per_launch = SIZE_MAX}, PO_ERROR_OPTION);
    cl_command_queue queue = clCreateCommandQueue(driver_context, driver_device, 0, NULL);
    expect_no_backend((po_opencl_options){.queue = queue, .device = (cl_device_id)machine}, PO_ERROR_OPTION);
    clReleaseCommandQueue(queue);
    assert_null(po_opencl_queue(NULL));
}

int run_tests_of_devices(void)
{
    const struct CMUnitTest devices[] = {
        DEVICE_TEST(the_best_device_is_listed_first), DEVICE_TEST(each_lack_has_its_own_status),
        DEVICE_TEST(a_failed_build_comes_with_its_log), DEVICE_TEST(faulty_options_are_refused)};
    return cmocka_run_group_tests(devices, NULL, NULL);
}
