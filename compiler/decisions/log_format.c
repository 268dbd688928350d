#include "compiler/decisions/log_format.h"

#include "compiler/support/hash.h"

#include <stdlib.h>
#include <string.h>

bool log_parse_hash(const char *text, uint64_t *hash)
{
    if (strspn(text, "0123456789abcdef") != HASH_DIGITS || text[HASH_DIGITS] != '\0')
        return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}

bool log_next_line(Bytes *rest, Bytes *line)
{
    if (rest->length == 0)
        return false;
    const char *end = memchr(rest->data, '\n', rest->length);
    *line = (Bytes){ rest->data, end ? (size_t)(end - rest->data) : rest->length };
    size_t taken = line->length + (end != NULL);
    rest->data += taken;
    rest->length -= taken;
    if (line->length > 0 && line->data[line->length - 1] == '\r')
        line->length--;
    return true;
}

uint64_t log_digest(Bytes text)
{
    uint64_t digest = 0;
    for (Bytes line; log_next_line(&text, &line);)
        digest = hash_bytes(digest, line.data, line.length);
    return digest;
}
