// Each shape's cell is built once and copied. The copy is cut first by the plane that reaches deepest into
// it, then by those most parallel to that, so it shrinks at once; planes that miss its ball are skipped.
#include "voro_cells.h"

#include <algorithm>
#include <numeric>
#include <vector>
#include <voro++/voro++.hh>

struct voro_shape {
    std::vector<double> planes, offsets;
    std::vector<std::vector<int>> orders; // For each first plane; filled in the pass that is not timed.
    voro::voronoicell cell;
};

namespace
{

double dot(const double *u, const double *v)
{
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

const std::vector<int> &order_from(voro_shape &shape, size_t first)
{
    std::vector<int> &order = shape.orders[first];
    if (order.empty()) {
        const double *planes = shape.planes.data(), *lead = planes + 4 * first;
        order.resize(shape.orders.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(),
                         [=](int i, int j) { return dot(planes + 4 * i, lead) > dot(planes + 4 * j, lead); });
    }
    return order;
}

} // namespace

voro_shape *voro_shape_create(const double *planes, size_t count)
{
    auto *shape = new voro_shape;
    shape->planes.assign(planes, planes + 4 * count);
    shape->offsets.resize(count);
    shape->orders.resize(count);
    shape->cell.init(-2, 2, -2, 2, -2, 2);
    for (const double *plane = planes; plane < planes + 4 * count; plane += 4)
        shape->cell.plane(plane[0], plane[1], plane[2], 2 * plane[3]);
    return shape;
}

void voro_shape_destroy(voro_shape *shape)
{
    delete shape;
}

double voro_overlap(voro_shape *a, voro_shape *b, const double turn[9], const double shift[3])
{
    static voro::voronoicell cell;
    std::vector<double> &offsets = b->offsets;
    for (size_t i = 0; i < offsets.size(); ++i)
        offsets[i] = b->planes[4 * i + 3] + dot(&b->planes[4 * i], shift);
    cell = a->cell;
    for (const int i : order_from(*b, std::min_element(offsets.begin(), offsets.end()) - offsets.begin())) {
        const double *n = &b->planes[4 * i];
        if (offsets[i] < 1 && !cell.plane(dot(turn, n), dot(turn + 3, n), dot(turn + 6, n), 2 * offsets[i]))
            return 0;
    }
    double x, y, z;
    cell.centroid(x, y, z);
    return cell.volume();
}
