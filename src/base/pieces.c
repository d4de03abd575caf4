#include "base/pieces.h"

#include "base/buf.h"

#include <stdio.h>

void pieces_each(const char *path, void (*visit)(const char *lines, size_t length, void *context),
                 void *context)
{
    FILE *const in = fopen(path, "re");
    struct buf piece = {0};
    char block[1 << 16];

    for (size_t got; in && (got = fread(block, 1, sizeof block, in)) > 0; piece.length = 0) {
        buf_add(&piece, block, got);
        for (int byte; piece.data[piece.length - 1] != '\n' && (byte = getc(in)) != EOF;)
            buf_add_char(&piece, (char)byte);
        visit(piece.data, piece.length, context);
    }
    if (!in || (ferror(in) | fclose(in)))
        diag_fatal("cannot read %s:", path);
    buf_free(&piece);
}
