/* The bodies and their contacts, on standard output. */
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include "contacts.h"

void report_table(const scene *bodies, const contact_set *contacts);
void report_json(const scene *bodies, const contact_set *contacts);

#endif
