#include "create_grains.hpp"

#include <cmath>

#include <atom.h>
#include <domain.h>
#include <error.h>
#include <group.h>
#include <input.h>
#include <variable.h>

#include "pair.hpp"

using namespace LAMMPS_NS;

namespace polyoverlap
{

// A value for each owned atom, from a number or from the name of an atom-style variable.
std::vector<double> CreateGrains::read_positive(const char *name, const char *word, int group_index)
{
    std::vector<double> values(atom->nlocal + 1); // To LAMMPS, a null array is a request for none.
    if (utils::strmatch(word, "^v_")) {
        const int variable = input->variable->find(word + 2);
        if (variable < 0 || !input->variable->atomstyle(variable))
            error->all(FLERR, "The {} of create_grains, {}, is not an atom-style variable", name, word);
        input->variable->compute_atom(variable, group_index, values.data(), 1, 0);
    } else {
        values.assign(values.size(), utils::numeric(FLERR, word, false, lmp));
    }
    for (int i = 0; i < atom->nlocal; ++i)
        if ((atom->mask[i] & group->bitmask[group_index]) && !(values[i] > 0 && std::isfinite(values[i])))
            error->one(FLERR, "The {} of grain {} must be above 0, not {}", name, atom->tag[i], values[i]);
    return values;
}

void CreateGrains::command(int count, char **words)
{
    if (count != 3)
        error->all(FLERR, "Expected: create_grains group density scale");
    if (!domain->box_exist)
        error->all(FLERR, "Command create_grains needs a box with atoms");
    const int group_index = group->find(words[0]);
    if (group_index < 0)
        error->all(FLERR, "Command create_grains: there is no group {}", words[0]);
    Grains &grains = PairPolyoverlap::grains_for(lmp, "Command create_grains");
    const std::vector<double> densities = read_positive("density", words[1], group_index);
    const std::vector<double> scales = read_positive("scale", words[2], group_index);

    // New bodies go where the last run's ghosts are stored.
    const bool mapped = atom->map_style != Atom::MAP_NONE;
    if (mapped)
        atom->map_clear();
    atom->nghost = 0;
    atom->avec->clear_bonus();
    if (mapped)
        atom->map_set();

    bigint bodies = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
        if (atom->mask[i] & group->bitmask[group_index])
            grains.make(i, densities[i], scales[i]);
        bodies += atom->body[i] >= 0;
    }
    MPI_Allreduce(&bodies, &atom->nbodies, 1, MPI_LMP_BIGINT, MPI_SUM, world);
}

} // namespace polyoverlap
