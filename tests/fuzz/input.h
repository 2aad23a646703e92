/* Reads a fuzzer's input, which goes on with zeros when it runs out. */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct input {
    const uint8_t *data;
    size_t left;
} input;

static inline uint8_t take_byte(input *in)
{
    return in->left > 0 ? (--in->left, *in->data++) : 0;
}

/* Flips the bits of an object where the input has ones: no input leaves it as it is, and any value is in
 * reach. */
static inline void flip_bits(input *in, void *object, size_t size)
{
    for (size_t i = 0; i < size; ++i)
        ((uint8_t *)object)[i] ^= take_byte(in);
}

static inline void stop_at(const char *fault)
{
    if (fault) {
        fprintf(stderr, "wrong: %s\n", fault);
        abort();
    }
}

#endif
