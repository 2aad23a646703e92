/* Put in front of the kernels by POLYOVERLAP_REPORT_CAPS. A loop that ends by its iteration cap then leaves a
 * mark that the tests read, in the one place that they and the library already share. */
#include <errno.h>

#define PO_CAP_REACHED() ((void)(errno = ELOOP))
