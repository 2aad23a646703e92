#include "options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "print.h"
#include "rotation.h"

const char options_help[] =
    "Usage: polyoverlap FILE [PLACEMENT...] [FILE [PLACEMENT...]]... [OPTION...]\n"
    "\n"
    "Reports the contacts among all the bodies in the files: the volume that two\n"
    "have in common, and its area, depth, centroid, normal and moment.\n"
    "A body is the convex hull of its points, in the files' own units.\n"
    "\n"
    "A FILE is OBJ (a body per object or group), STL, OFF, PLY, or a list of x y z.\n"
    "'-' is standard input.\n"
    "\n"
    "A PLACEMENT acts on the file before it: scale, then turn, then move.\n"
    "  --move X,Y,Z          move by this vector\n"
    "  --turn X,Y,Z,DEGREES  turn about this axis, by the right-hand rule\n"
    "  --scale FACTOR        scale uniformly\n"
    "  --about X,Y,Z|centre  the pivot for --turn and --scale (default: 0,0,0)\n"
    "  --body NAME|NUMBER    the placements after this act on one body of the file\n"
    "\n"
    "Options:\n"
    "  --json                print JSON instead of a table\n"
    "  --min-volume VOLUME   keep only contacts with more volume than this\n"
    "  --overlaps FILE.obj   write the overlaps, an object each\n"
    "  --shapes FILE.obj     write the bodies' hulls, as they are placed\n"
    "  --merge LENGTH        merge faces that are coplanar within this length\n"
    "  --max-faces COUNT     simplify each hull to this many faces, keeping its volume\n"
    "  --split RULE          what makes a body: auto (default), object, group, file\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  polyoverlap vault.obj --min-volume 1e-6 --overlaps clashes.obj\n"
    "  polyoverlap rock.stl rock.stl --turn 0,0,1,30 --move 0.5,0,0 --json\n"
    "  polyoverlap wall.obj --body keystone --move 0,0,-0.01\n"
    "  polyoverlap scan.ply --max-faces 32 --shapes grain.obj\n"
    "\n"
    "The exit status is 0 on success, 1 for a bad file and 2 for a bad command line.\n";

/* Exactly `count` finite numbers, with commas between them. */
static bool read_numbers(const char *text, size_t count, double *numbers)
{
    for (size_t i = 0; i < count; ++i) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static placement *current_placement(options *chosen)
{
    const input *last = &chosen->inputs[chosen->input_count - 1];
    return &last->placements[last->placement_count - 1];
}

static bool set_body(options *chosen, const char *value)
{
    ++chosen->inputs[chosen->input_count - 1].placement_count;
    *current_placement(chosen) = (placement){.body = value, .rotation = {1, 0, 0, 0}, .scale = 1};
    return true;
}

static void add_input(options *chosen, const char *path)
{
    placement *first = chosen->input_count ? current_placement(chosen) + 1 : chosen->placements;
    chosen->inputs[chosen->input_count++] = (input){.path = path, .placements = first};
    set_body(chosen, NULL);
}

static bool set_move(options *chosen, const char *value)
{
    double move[3];
    if (!read_numbers(value, 3, move))
        return false;
    for (int axis = 0; axis < 3; ++axis)
        current_placement(chosen)->move[axis] += move[axis];
    return true;
}

static bool set_turn(options *chosen, const char *value)
{
    double numbers[4], turn[4];
    if (!read_numbers(value, 4, numbers) || !rotation_about(numbers, numbers[3], turn))
        return false;
    rotation_append(current_placement(chosen)->rotation, turn);
    return true;
}

static bool set_scale(options *chosen, const char *value)
{
    double factor;
    if (!read_numbers(value, 1, &factor) || factor <= 0)
        return false;
    current_placement(chosen)->scale *= factor;
    return true;
}

static bool set_about(options *chosen, const char *value)
{
    placement *current = current_placement(chosen);
    current->about_centre = strcmp(value, "centre") == 0 || strcmp(value, "center") == 0;
    return current->about_centre || read_numbers(value, 3, current->pivot);
}

static bool set_min_volume(options *chosen, const char *value)
{
    return read_numbers(value, 1, &chosen->min_volume) && chosen->min_volume >= 0;
}

static bool set_merge(options *chosen, const char *value)
{
    return read_numbers(value, 1, &chosen->merge_tolerance) && chosen->merge_tolerance >= 0;
}

static bool set_max_faces(options *chosen, const char *value)
{
    double count;
    if (!read_numbers(value, 1, &count) || count < 4 || count != floor(count))
        return false;
    chosen->max_faces = (size_t)fmin(count, 1e9);
    return true;
}

static bool set_overlaps(options *chosen, const char *value)
{
    chosen->overlaps_path = value;
    return *value != '\0' && *value != '-';
}

static bool set_shapes(options *chosen, const char *value)
{
    chosen->shapes_path = value;
    return *value != '\0' && *value != '-';
}

static bool set_split(options *chosen, const char *value)
{
    static const char *const names[] = {[MESH_SPLIT_AUTO] = "auto",
                                        [MESH_SPLIT_GROUP] = "group",
                                        [MESH_SPLIT_OBJECT] = "object",
                                        [MESH_SPLIT_FILE] = "file"};
    for (size_t rule = 0; rule < sizeof names / sizeof *names; ++rule) {
        chosen->split = (mesh_split)rule;
        if (strcmp(value, names[rule]) == 0)
            return true;
    }
    return false;
}

typedef struct valued_option {
    const char *name;
    bool (*set)(options *chosen, const char *value);
    bool places;
    const char *expected;
} valued_option;

static const valued_option valued_options[] = {
    {"--move", set_move, true, "three numbers, as in 0.5,0,0"},
    {"--turn", set_turn, true, "an axis that is not zero and an angle in degrees, as in 0,0,1,30"},
    {"--scale", set_scale, true, "a positive number"},
    {"--about", set_about, true, "'centre', or three numbers, as in 0.5,0,0"},
    {"--body", set_body, true, "a body's name or number"},
    {"--min-volume", set_min_volume, false, "a number that is not negative"},
    {"--merge", set_merge, false, "a length that is not negative"},
    {"--max-faces", set_max_faces, false, "a whole number of at least 4"},
    {"--overlaps", set_overlaps, false, "the name of a file to write"},
    {"--shapes", set_shapes, false, "the name of a file to write"},
    {"--split", set_split, false, "auto, object, group or file"}};

/* The value follows an equals sign, or is the next argument, which `*at` then moves on to. */
static bool read_valued_option(options *chosen, char **argv, int *at)
{
    const char *argument = argv[*at];
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof valued_options / sizeof *valued_options; ++i) {
        const valued_option *option = &valued_options[i];
        if (strlen(option->name) != length || strncmp(argument, option->name, length) != 0)
            continue;
        const char *value = argument[length] == '=' ? argument + length + 1 : argv[++*at];
        if (!value)
            return FAIL("%s needs %s", option->name, option->expected);
        if (option->places && chosen->input_count == 0)
            return FAIL("%s must come after the file that it acts on", option->name);
        return option->set(chosen, value) ||
               FAIL("%s needs %s, not '%s'", option->name, option->expected, value);
    }
    return FAIL("there is no option '%s': see --help", argument);
}

bool options_parse(int argc, char **argv, options *result)
{
    *result = (options){.inputs = calloc((size_t)argc + 1, sizeof(input)),
                        .placements = calloc((size_t)argc + 1, sizeof(placement)),
                        .min_volume = -1,
                        .merge_tolerance = -1};
    if (!result->inputs || !result->placements)
        return FAIL_NO_MEMORY;
    bool only_files = false;
    for (int at = 1; at < argc; ++at) {
        const char *argument = argv[at];
        if (only_files || argument[0] != '-' || argument[1] == '\0')
            add_input(result, argument);
        else if (strcmp(argument, "--") == 0)
            only_files = true;
        else if (strcmp(argument, "--json") == 0)
            result->json = true;
        else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
            result->help = true;
        else if (strcmp(argument, "--version") == 0)
            result->version = true;
        else if (!read_valued_option(result, argv, &at))
            return false;
    }
    return result->help || result->version || result->input_count > 0 ||
           FAIL("give one or more mesh files: see --help");
}

void options_release(options *chosen)
{
    free(chosen->inputs);
    free(chosen->placements);
}
