/**
 * @file
 * Linkage of the public functions.
 */
#ifndef POLYOVERLAP_API_H
#define POLYOVERLAP_API_H

/** @cond */
#ifdef __cplusplus
#define PO_LINKAGE extern "C"
#else
#define PO_LINKAGE extern
#endif
/** @endcond */

/** Marks a function that the library exports. */
#if defined(_WIN32) && defined(PO_BUILDING_SHARED)
#define PO_API PO_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PO_API PO_LINKAGE __attribute__((visibility("default")))
#else
#define PO_API PO_LINKAGE
#endif

#endif
