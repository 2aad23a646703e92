// The neighbour list as a batch wants it, with each pair's cache and history.
//
// LAMMPS's fix NEIGH_HISTORY moves records between lists, ranks and restart files. Between two lists they
// live here, in arrays that the library reads in place.
#ifndef LAMMPS_FIX_HISTORY_HPP
#define LAMMPS_FIX_HISTORY_HPP

#include <vector>

#include <atom_vec_body.h>
#include <fix_neigh_history.h>

#include "contact.hpp"

namespace polyoverlap
{

struct PairList {
    std::vector<po_pair> pairs; // The lower ID first, so that every rank sees a pair the same way round.
    std::vector<po_cache> caches;
    std::vector<History> histories;
};

class FixHistory : public LAMMPS_NS::FixNeighHistory
{
  public:
    static constexpr const char *STYLE = "POLYOVERLAP_HISTORY";

    using FixNeighHistory::FixNeighHistory;
    void init() override;
    void post_neighbor() override;
    void pre_exchange() override;
    void set_arrays(int i) override;
    void copy_arrays(int from, int to, int deletes) override;
    double memory_usage() override;

    // The list, for a step that changes it.
    PairList &edit();

  private:
    template <typename Visit> void each_pair(Visit visit);
    void share_exchange_size();

    PairList listed;
    bool unsaved = false;
    LAMMPS_NS::AtomVecBody *bodies = nullptr; // Set while every atom is known to be a grain.
};

} // namespace polyoverlap

#endif
