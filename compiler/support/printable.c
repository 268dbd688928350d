#include "compiler/support/printable.h"

size_t utf8_character_length(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (length == 0 || bytes[0] < 0x80)
        return length > 0;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length < size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return is_overlong || is_surrogate || code > 0x10ffff ? 0 : size;
}

static bool is_control(const unsigned char *character)
{
    if (character[0] == 0xc2)
        return character[1] < 0xa0;
    return character[0] == 0x7f ||
           (character[0] < ' ' && character[0] != '\n' && character[0] != '\t');
}

void buffer_add_printable(Buffer *buffer, const char *text, size_t length)
{
    for (size_t i = 0; i < length;) {
        size_t size = utf8_character_length(text + i, length - i);
        if (size == 0 || is_control((const unsigned char *)text + i)) {
            buffer_format(buffer, "\\x%02x", (unsigned char)text[i++]);
        } else {
            buffer_add(buffer, text + i, size);
            i += size;
        }
    }
}
