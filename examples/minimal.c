#include <polyoverlap/polyoverlap.h>
#include <stdio.h>

int main(void)
{
    const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1};
    const po_pose lower = {.position = {0, 0, 0}, .rotation = {1, 0, 0, 0}, .scale = 1};
    const po_pose upper = {.position = {0, 0, 0.99}, .rotation = {1, 0, 0, 0}, .scale = 1};
    po_shape *cube;
    po_contact contact;

    po_status status = po_shape_from_points(corners, 8, NULL, &cube);
    if (status == PO_OK)
        status = po_collide(cube, &lower, cube, &upper, NULL, &contact);
    if (status == PO_OK)
        printf("volume %g, area %g, depth %g\n", contact.volume, contact.area, contact.depth);
    else
        fprintf(stderr, "%s\n", po_status_string(status));
    po_shape_destroy(cube);
    return status != PO_OK;
}
