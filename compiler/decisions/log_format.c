#include "compiler/decisions/log_format.h"

#include "compiler/support/hash.h"

#include <stdlib.h>
#include <string.h>

bool log_parse_hash(Bytes text, uint64_t *hash)
{
    *hash = 0;
    bool is_valid = text.length == HASH_DIGITS;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (uint8_t)text.data[i] - '0', letter = (uint8_t)text.data[i] - 'a';
        is_valid &= (digit < 10) | (letter < 6);
        *hash = *hash << 4 | (digit < 10 ? digit : letter + 10);
    }
    return is_valid;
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

typedef struct {
    uint64_t length;
    char magic[8];
} Trailer;

static Trailer trailer_for(uint64_t length)
{
    return (Trailer){ length, "InlayLg" };
}

void log_embed(Buffer *object, Bytes log)
{
    Trailer trailer = trailer_for(log.length);
    buffer_add(object, log.data, log.length);
    buffer_add(object, &trailer, sizeof trailer);
}

bool log_extract(Bytes object, Bytes *log)
{
    Trailer found;
    if (object.length < sizeof found)
        return false;
    size_t end = object.length - sizeof found;
    memcpy(&found, object.data + end, sizeof found);
    Trailer expected = trailer_for(found.length);
    if (found.length > end || memcmp(&found, &expected, sizeof found) != 0)
        return false;
    *log = (Bytes){ object.data + end - found.length, found.length };
    return true;
}
