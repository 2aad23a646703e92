! Three unit cubes stacked on a floor, as one batch.
program stack
    use polyoverlap
    implicit none

    real(c_double), parameter :: heights(4) = [0d0, 0.47d0, 1.45d0, 2.44d0]
    type(c_ptr) :: backend, shape
    integer(c_int32_t) :: floor, cube
    integer(c_int32_t), target :: shapes(4)
    type(po_pose), target :: poses(4)
    type(po_pair), target :: pairs(4)
    type(po_cache), target :: caches(4) ! They start empty. Keep them from step to step.
    type(po_contact), target :: contacts(4)
    type(po_batch) :: batch
    integer :: i

    call check(po_backend_create_cpu(backend=backend))
    call check(po_shape_half_space(shape))
    call check(po_backend_add_shape(backend, shape, floor))
    call po_shape_destroy(shape)
    call check(po_shape_box(1d0, 1d0, 1d0, shape))
    call check(po_backend_add_shape(backend, shape, cube))
    call po_shape_destroy(shape)

    shapes = [floor, cube, cube, cube]
    poses%position(3) = heights
    pairs = [po_pair(0, 1), po_pair(1, 2), po_pair(2, 3), po_pair(1, 3)] ! Bodies count from 0.

    batch = po_batch(struct_size=c_sizeof(batch), &
                     body_count=size(poses), shapes=c_loc(shapes), poses=c_loc(poses), &
                     pair_count=size(pairs), pairs=c_loc(pairs), caches=c_loc(caches), contacts=c_loc(contacts))
    call check(po_backend_collide(backend, batch))
    call po_backend_destroy(backend)

    do i = 1, size(pairs)
        if (contacts(i)%state == PO_SEPARATED) cycle
        print '(i0, " and ", i0, ": volume ", f5.3, ", depth ", f5.3)', &
            pairs(i), contacts(i)%volume, contacts(i)%depth
    end do

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= PO_OK) error stop po_status_message(status)
    end subroutine
end program
