/* Makes a wall from a mesh, by the steps in sheet.h. */
#include <string.h>

#include "sheet.h"
#include "sized.h"

#define DEFAULT_CREASE_ANGLE (PO_PI / 6)

/* In radians. A crease that was meant to have just the given angle is not sharp, however it was rounded. */
#define CREASE_SLACK 1e-3

/* The thinnest layer, in roundings. */
#define MIN_THICKNESS 64

/* A cosine that no crease is below. */
#define NEVER_SHARP (-2)

static po_status simplify(po_sheet *sheet)
{
    if (po_find_faces(sheet) < 0)
        return PO_ERROR_MEMORY;
    /* Slivers have the last faces. */
    return po_norm1(sheet->faces[0].plane.v) > 0 ? po_simplify_faces(sheet) : PO_ERROR_FLAT;
}

/* Replaces the sheet with the closed surface of a layer on both its sides. */
static po_status thicken_both_sides(po_sheet *sheet, double half)
{
    po_arena arena = {0};
    po_sheet turned, thick = {0};
    po_layer behind, ahead;
    int32_t shown;
    po_status status = po_copy_sheet(sheet, 0, &turned);
    if (status == PO_OK) {
        po_turn_shells(&turned, NULL);
        status = po_find_faces(&turned) < 0
                     ? PO_ERROR_MEMORY
                     : po_find_layer(&turned, (po_layer_plan){half, NEVER_SHARP, PO_FILL_NONE, false}, &arena,
                                     &ahead);
    }
    if (status == PO_OK)
        status =
            po_find_layer(sheet, (po_layer_plan){half, NEVER_SHARP, PO_FILL_THIN, false}, &arena, &behind);
    if (status == PO_OK) {
        memcpy(sheet->mesh.triangles.vertices, ahead.backs,
               (size_t)sheet->mesh.vertex_count * sizeof(po_vec));
        status = po_thicken(sheet, &behind, &thick, &shown);
    }
    po_arena_release(&arena);
    po_release_sheet(&turned);
    po_release_sheet(sheet);
    *sheet = thick;
    return status == PO_OK && po_find_faces(sheet) < 0 ? PO_ERROR_MEMORY : status;
}

/* Uses the sheet up. */
static po_status make_surface(po_sheet *sheet, bool both_sides, po_wall *wall)
{
    const double thickness = both_sides ? wall->thickness / 2 : wall->thickness;
    const po_layer_plan plan = {thickness, wall->crease_cosine, both_sides ? PO_FILL_ALL : PO_FILL_THIN,
                                !both_sides};
    po_status status = simplify(sheet);
    if (status == PO_OK && both_sides)
        status = thicken_both_sides(sheet, thickness);
    po_arena arena = {0};
    po_layer layer;
    po_sheet surface = {0};
    int32_t shown = 0;
    if (status == PO_OK)
        status = po_find_layer(sheet, plan, &arena, &layer);
    if (status == PO_OK)
        status = po_thicken(sheet, &layer, &surface, &shown);
    po_arena_release(&arena);
    po_release_sheet(sheet);
    if (status == PO_OK && (wall->flatness = po_find_faces(&surface)) < 0)
        status = PO_ERROR_MEMORY;
    wall->surface = surface.mesh;
    wall->faces = surface.faces;
    wall->face_count = surface.face_count;
    wall->shown.triangle_count = (size_t)shown;
    po_release_sheet(&(po_sheet){.shells = surface.shells, .regions = surface.regions});
    return status;
}

static po_status read_options(const po_mesh_options *given, double thickness, po_mesh_options *options)
{
    const po_status status = po_read_sized(options, sizeof *options, given, sizeof options->struct_size);
    if (status != PO_OK)
        return status;
    if (!(thickness > 0 && isfinite(thickness)) || options->side > PO_WALL_AWAY_FROM_POINT ||
        !(options->crease_angle >= 0 && options->crease_angle <= PO_PI + CREASE_SLACK) ||
        !(po_norm1(po_vec_at(options->free_point)) <= PO_MAX_RADIUS))
        return PO_ERROR_OPTION;
    options->crease_angle = options->crease_angle > 0 ? options->crease_angle : DEFAULT_CREASE_ANGLE;
    return thickness > PO_MAX_RADIUS ? PO_ERROR_RANGE : PO_OK;
}

po_status po_compound_from_surface(const po_mesh *mesh, double thickness, const po_mesh_options *options,
                                   po_compound **compound)
{
    if (!compound)
        return PO_ERROR_NULL;
    *compound = NULL;
    po_mesh_options known;
    po_status status = read_options(options, thickness, &known);
    if (status != PO_OK)
        return status;
    po_topology topology;
    po_sheet sheet = {0}, source = {0};
    if ((status = po_topology_build(mesh, &topology)) == PO_OK)
        status = po_sheet_of(&topology, &sheet);
    po_topology_release(&topology);
    if (status == PO_OK && thickness < MIN_THICKNESS * sheet.rounding)
        status = PO_ERROR_FLAT;
    if (status == PO_OK && known.side == PO_WALL_IN_FRONT)
        po_turn_shells(&sheet, NULL);
    if (status == PO_OK && known.side == PO_WALL_AWAY_FROM_POINT)
        status = po_face_point(&sheet, po_vec_at(known.free_point));
    if (status == PO_OK)
        status = po_copy_sheet(&sheet, 0, &source);
    const double angle = known.crease_angle + CREASE_SLACK;
    po_wall wall = {.source = source.mesh,
                    .thickness = thickness,
                    .crease_cosine = angle < PO_PI ? cos(angle) : NEVER_SHARP};
    free(source.shells);
    if (status == PO_OK)
        status = make_surface(&sheet, known.side == PO_WALL_BOTH_SIDES, &wall);
    if (status == PO_OK)
        status = po_compound_of_wall(&wall, compound);
    po_release_sheet(&sheet);
    po_wall_release(&wall);
    return status;
}
