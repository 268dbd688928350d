#include "compiler/driver/archive.h"

#include <ar.h>
#include <endian.h>
#include <stdio.h>
#include <string.h>

static void add_member(Buffer *out, const char *name, const char *data, size_t length)
{
    buffer_format(out, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644, length);
    buffer_add(out, data, length);
    if (length % 2 != 0)
        buffer_add_char(out, '\n');
}

void archive_write(Buffer *out, ArchiveMembers members)
{
    /* The index begins with the count, then each member's offset, which is filled in below. */
    Buffer index = { 0 }, names = { 0 };
    uint32_t count = htobe32(members.count);
    for (uint32_t i = 0; i <= members.count; i++)
        buffer_add(&index, &count, sizeof count);
    for (uint32_t i = 0; i < members.count; i++) {
        buffer_add(&index, members.items[i].symbol->text, members.items[i].symbol->length + 1);
        buffer_format(&names, "%s/\n", members.items[i].name);
    }
    buffer_add_text(out, ARMAG);
    if (members.count > 0) {
        add_member(out, "/", index.data, index.length);
        add_member(out, "//", names.data, names.length);
    }
    size_t name_offset = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t offset = htobe32((uint32_t)out->length);
        memcpy(out->data + SARMAG + sizeof(struct ar_hdr) + (i + 1) * sizeof offset, &offset,
               sizeof offset);
        char reference[24];
        snprintf(reference, sizeof reference, "/%zu", name_offset);
        add_member(out, reference, members.items[i].contents.data,
                   members.items[i].contents.length);
        name_offset += strlen(members.items[i].name) + 2;
    }
    buffer_free(&index);
    buffer_free(&names);
}
