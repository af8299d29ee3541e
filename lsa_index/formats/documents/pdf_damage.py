"""Finds damage in a PDF's compressed parts. PDFium reads those as far as it can, in silence."""

import base64
import re
import zlib

from lsa_index.core.limits import DOCUMENT_BYTES, MB

LONGEST_DICTIONARY = 2000  # bytes before a stream, in which its filter is named
_STREAM = re.compile(rb">>\s{0,20}stream\r?\n?")
_FLATE = re.compile(rb"/Filter\s*\[?\s*(/ASCII85Decode\s*)?/FlateDecode")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_FLUSHED = b"\0\0\xff\xff"  # some programs end a stream so, with no checksum


def has_damaged_stream(data: bytes) -> bool:
    """Pictures are not checked. Nor is an encrypted file, whose streams only PDFium can read."""
    if b"/Encrypt" in data:
        return False
    position, room = 0, 5 * DOCUMENT_BYTES
    while room > 0 and (stream := _STREAM.search(data, position)):
        above = data[max(position, stream.start() - LONGEST_DICTIONARY) : stream.start()]
        dictionary = above.rpartition(b"endobj")[2]
        if (position := data.find(b"endstream", stream.end())) < 0:
            return True
        if (flate := _FLATE.search(dictionary)) and not _PICTURE.search(dictionary):
            packed = data[stream.end() : position]
            try:
                if flate[1]:
                    packed = base64.a85decode(packed.strip(), adobe=True)
                room -= _unpacked_size(packed, room)
            except (zlib.error, ValueError):
                return True
    return False


def _unpacked_size(packed: bytes, most: int) -> int:
    """Raises an error if the stream is damaged."""
    if not packed.strip():
        return 0
    zlib.decompressobj().decompress(packed[:2])  # checks the header
    inflater, size, checksum = zlib.decompressobj(-zlib.MAX_WBITS), 0, zlib.adler32(b"")
    piece = inflater.decompress(packed[2:], 8 * MB)
    while piece:
        size, checksum = size + len(piece), zlib.adler32(piece, checksum)
        if size > most:
            return size
        piece = b"" if inflater.eof else inflater.decompress(inflater.unconsumed_tail, 8 * MB)
    if not inflater.eof and not packed.rstrip(b"\r\n").endswith(_FLUSHED):
        raise zlib.error("it has no end")
    stored = inflater.unused_data[:4]
    if len(stored) == 4 and int.from_bytes(stored) != checksum:
        raise zlib.error("its checksum is wrong")
    return size
