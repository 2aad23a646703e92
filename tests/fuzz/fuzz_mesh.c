/* libFuzzer's entry point for the mesh readers. The last byte chooses the format and what makes a part. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "mesh/mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const unsigned choice = size ? data[--size] : 0;
    mesh result;
    mesh_error error;
    const bool good =
        mesh_parse(data, size, (mesh_format)(choice % 6), (mesh_split)(choice / 6 % 4), &result, &error);
    if (good != (result.part_count > 0) || good != (error.cause[0] == '\0'))
        abort();
    for (size_t part = 0; part < result.part_count; ++part) {
        if (result.parts[part].point_count == 0)
            abort();
        for (size_t i = 0; i < 3 * result.parts[part].point_count; ++i)
            if (!isfinite(result.parts[part].xyz[i]))
                abort();
    }
    mesh_release(&result);
    return 0;
}
