#include "fix_history.hpp"

#include <cstring>

#include <atom.h>
#include <force.h>
#include <neigh_list.h>
#include <pair.h>

using namespace LAMMPS_NS;

namespace polyoverlap
{

// Visits the two atoms of each pair, with the flag and the record that LAMMPS has for them.
template <typename Visit> void FixHistory::each_pair(Visit visit)
{
    const NeighList &list = *pair->list;
    for (int row = 0; row < list.inum; ++row) {
        const int i = list.ilist[row];
        for (int k = 0; k < list.numneigh[i]; ++k)
            visit(i, list.firstneigh[i][k] & NEIGHMASK, firstflag[i][k], firstvalue[i] + k * RECORD_DOUBLES);
    }
}

// An atom may pass through a rank on its way to another, so all need room for the one with most contacts.
void FixHistory::share_exchange_size()
{
    int most = 0;
    MPI_Allreduce(&maxpartner, &most, 1, MPI_INT, MPI_MAX, world);
    maxexchange = 1 + most * (1 + RECORD_DOUBLES);
}

void FixHistory::init()
{
    newton_pair = force->newton_pair; // It may have changed since the fix was made.
    comm_reverse = newton_pair;
    FixNeighHistory::init();
    share_exchange_size();
    bodies = dynamic_cast<AtomVecBody *>(atom->style_match("body"));
}

void FixHistory::set_arrays(int i)
{
    FixNeighHistory::set_arrays(i);
    bodies = nullptr;
}

// When delete_atoms fills a gap with the last body, LAMMPS leaves a stale copy of that one, takes it for a
// ghost, and frees its points. Another grain's would then overwrite them, so the copy must own nothing.
void FixHistory::copy_arrays(int from, int to, int deletes)
{
    FixNeighHistory::copy_arrays(from, to, deletes);
    if (deletes && bodies) {
        AtomVecBody::Bonus &stale = bodies->bonus[bodies->nlocal_bonus];
        stale.iindex = stale.dindex = -1;
    }
}

void FixHistory::post_neighbor()
{
    FixNeighHistory::post_neighbor();
    PairList &list = edit();
    list.pairs.clear();
    list.caches.clear();
    list.histories.clear();
    each_pair([&](uint32_t i, uint32_t j, int, const double *values) {
        Record record;
        std::memcpy(&record, values, sizeof record);
        list.pairs.push_back(atom->tag[i] < atom->tag[j] ? po_pair{i, j} : po_pair{j, i});
        list.caches.push_back(record.cache);
        list.histories.push_back(record.history);
    });
}

// Only pairs in contact are kept: the cache of one that is apart is quickly found again.
void FixHistory::pre_exchange()
{
    // The command write_restart comes here after it has moved atoms, when the list no longer names them.
    // The end of the run has already saved everything.
    if (!unsaved)
        return;
    unsaved = false;
    size_t next = 0;
    each_pair([&](int, int, int &kept, double *values) {
        kept = listed.histories[next].pressing != 0;
        if (kept) {
            const Record record = {listed.histories[next], listed.caches[next]};
            std::memcpy(values, &record, sizeof record);
        }
        ++next;
    });
    FixNeighHistory::pre_exchange();
    share_exchange_size();
}

PairList &FixHistory::edit()
{
    unsaved = true;
    return listed;
}

double FixHistory::memory_usage()
{
    return FixNeighHistory::memory_usage() + listed.pairs.capacity() * (sizeof(po_pair) + sizeof(Record));
}

} // namespace polyoverlap
