/* MD5, as RFC 1321 defines it. */
#ifndef INLAY_PRIMITIVES_MD5_H
#define INLAY_PRIMITIVES_MD5_H
#include <stddef.h>

typedef struct {
    char bytes[16];
} Md5Digest;

Md5Digest caml_md5(const char *bytes, size_t count);

#endif
