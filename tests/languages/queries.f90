! Calls what the example does not, on the corner of a unit cube: a tetrahedron of volume 1/6.
program queries
    use polyoverlap
    implicit none

    real(c_double), parameter :: corners(3, 4) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 4])
    type(c_ptr) :: corner, centred, floor, backend
    type(po_pose) :: pose
    type(po_cache) :: cache
    type(po_contact) :: contact
    type(po_separation) :: gap
    type(po_mass_properties) :: mass
    type(po_cpu_options) :: options
    real(c_double) :: low(3), high(3)
    integer(c_int) :: overlaps

    if (po_shape_from_points(corners, 3_c_size_t, c_null_ptr, corner) /= PO_ERROR_TOO_FEW_POINTS) error stop 1
    if (index(po_status_message(PO_ERROR_TOO_FEW_POINTS), "four") == 0) error stop 2
    if (index(po_status_message(PO_OK), c_null_char) /= 0) error stop 3
    call check(po_shape_from_points(corners, 4_c_size_t, c_null_ptr, corner))
    call check(po_shape_half_space(floor))

    call check(po_shape_mass_properties(corner, mass))
    call expect([mass%volume, mass%centroid, mass%inertia(1, 2)], [1 / 6d0, 0.25d0, 0.25d0, 0.25d0, 1 / 480d0])
    call check(po_shape_to_principal_frame(corner, centred, pose))
    call check(po_world_bounds(centred, pose, low, high))
    call expect([low, high], [0d0, 0d0, 0d0, 1d0, 1d0, 1d0])

    pose = po_pose(position=[0d0, 0d0, -0.5d0])
    call check(po_collide(floor, po_pose(), corner, pose, cache, contact))
    call expect([contact%volume, contact%depth, contact%normal], [7 / 48d0, 0.5d0, 0d0, 0d0, 1d0])
    call check(po_overlaps(floor, po_pose(), corner, pose, overlaps=overlaps))
    if (overlaps /= 1 .or. contact%state /= PO_OVERLAPPING) error stop 4
    call check(po_pose_from_normal([0d0, 0d0, 0.5d0], [0d0, 0d0, -2d0], pose))
    call check(po_collide(floor, pose, corner, po_pose(), contact=contact))
    call expect([contact%volume, contact%normal], [1 / 48d0, 0d0, 0d0, -1d0])
    call check(po_distance(corner, po_pose(), corner, po_pose(position=[0, 0, 3]), separation=gap))
    call expect([gap%distance, gap%point_a], [2d0, 0d0, 0d0, 1d0])

    options = po_cpu_options(struct_size=c_sizeof(options), threads=1)
    call check(po_backend_create_cpu(options, backend))
    if (po_backend_remove_shape(backend, 0) /= PO_ERROR_SHAPE_INDEX) error stop 5
    print *, "passed"

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= PO_OK) error stop po_status_message(status)
    end subroutine

    subroutine expect(found, known)
        real(c_double), intent(in) :: found(:), known(:)
        if (all(abs(found - known) < 1d-12)) return
        print *, found, "instead of", known
        error stop
    end subroutine
end program
