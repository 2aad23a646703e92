// Three unit cubes stacked on a floor, as one batch. The headers serve as they are: this adds only owners
// for the handles, and exceptions for the statuses.
#include <polyoverlap/polyoverlap.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

struct Release {
    void operator()(po_shape *shape) const { po_shape_destroy(shape); }
    void operator()(po_backend *backend) const { po_backend_destroy(backend); }
};
using Shape = std::unique_ptr<po_shape, Release>;
using Backend = std::unique_ptr<po_backend, Release>;

void check(po_status status)
{
    if (status != PO_OK)
        throw std::runtime_error(po_status_string(status));
}

// Calls a function whose last parameter receives a new handle.
template <typename Owner, typename Maker, typename... Arguments>
Owner make(Maker maker, Arguments... arguments)
{
    typename Owner::pointer handle = nullptr;
    check(maker(arguments..., &handle));
    return Owner(handle);
}

uint32_t add_shape(const Backend &backend, const Shape &shape)
{
    uint32_t index = 0;
    check(po_backend_add_shape(backend.get(), shape.get(), &index));
    return index;
}

po_pose at_height(double z)
{
    return {{0, 0, z}, {1, 0, 0, 0}, 1};
}

void report_stack()
{
    const auto backend = make<Backend>(po_backend_create_cpu, nullptr);
    const uint32_t floor = add_shape(backend, make<Shape>(po_shape_half_space));
    const uint32_t cube = add_shape(backend, make<Shape>(po_shape_box, 1.0, 1.0, 1.0));

    const std::vector<uint32_t> shapes = {floor, cube, cube, cube};
    const std::vector<po_pose> poses = {at_height(0), at_height(0.47), at_height(1.45), at_height(2.44)};
    const std::vector<po_pair> pairs = {{0, 1}, {1, 2}, {2, 3}, {1, 3}};
    std::vector<po_cache> caches(pairs.size()); // Zero, so empty. Keep them from step to step.
    std::vector<po_contact> contacts(pairs.size());

    po_batch batch = {};
    batch.struct_size = sizeof batch;
    batch.body_count = poses.size();
    batch.shapes = shapes.data();
    batch.poses = poses.data();
    batch.pair_count = pairs.size();
    batch.pairs = pairs.data();
    batch.caches = caches.data();
    batch.contacts = contacts.data();
    check(po_backend_collide(backend.get(), &batch));

    std::cout.precision(3);
    for (size_t i = 0; i < pairs.size(); ++i)
        if (contacts[i].state != PO_SEPARATED)
            std::cout << pairs[i].a << " and " << pairs[i].b << ": volume " << std::fixed
                      << contacts[i].volume << ", depth " << contacts[i].depth << '\n';
}

} // namespace

int main()
{
    try {
        report_stack();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
