// fix wall/polyoverlap: a fixed half-space, under the pair style's law.
#ifndef LAMMPS_FIX_WALL_HPP
#define LAMMPS_FIX_WALL_HPP

#include <fix.h>
#include <fix_store_atom.h>

#include "grains.hpp"

namespace polyoverlap
{

class FixWall : public LAMMPS_NS::Fix
{
  public:
    FixWall(LAMMPS_NS::LAMMPS *host, int count, char **words);
    ~FixWall() override;

    int setmask() override;
    void post_constructor() override;
    void init() override;
    void setup(int vflag) override;
    void post_force(int vflag) override;
    void set_arrays(int i) override;
    double compute_scalar() override;
    double compute_vector(int axis) override;

  private:
    void read_plane(char **words);
    void list_near_grains();
    Record record_of(uint32_t i) const;
    double total(double own) const;
    std::string store_id() const;

    po_pose pose = {};
    double normal[3] = {};
    Material material = {};
    Grains *grains = nullptr;
    LAMMPS_NS::FixStoreAtom *store = nullptr; // A record for each atom.
    std::vector<po_pair> pairs;
    std::vector<po_cache> caches;
    std::vector<po_contact> contacts;
    double energy = 0, reaction[3] = {}; // Of this rank's grains.
};

} // namespace polyoverlap

#endif
