// The command create_grains: gives a group's atoms the shapes of their types.
#ifndef LAMMPS_CREATE_GRAINS_HPP
#define LAMMPS_CREATE_GRAINS_HPP

#include <vector>

#include <command.h>

namespace polyoverlap
{

class CreateGrains : public LAMMPS_NS::Command
{
  public:
    using Command::Command;
    void command(int count, char **words) override;

  private:
    std::vector<double> read_positive(const char *name, const char *word, int group_index);
};

} // namespace polyoverlap

#endif
