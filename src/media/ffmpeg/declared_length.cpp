#include "media/ffmpeg/declared_length.h"

#include <QtEndian>

#include <algorithm>
#include <limits>

namespace twinframe {
namespace {

// 0 past the end.
template <typename Number>
Number take(QIODevice &file) {
    return qFromLittleEndian<Number>(file.read(sizeof(Number)).leftJustified(sizeof(Number), 0).data());
}

qint64 riffLength(QIODevice &file) {
    const auto size = take<quint32>(file);
    return size == 0xFFFFFFFF ? 0 : file.pos() + size;
}

// Its leading zero bits count its further bytes. All ones, for "unknown", gives 0.
qint64 takeMatroskaSize(QIODevice &file) {
    quint64 size = take<quint8>(file);
    const unsigned further = std::min(qCountLeadingZeroBits(static_cast<quint8>(size)), 7U);
    for (unsigned byte = 0; byte < further; ++byte)
        size = size << 8 | take<quint8>(file);
    const quint64 allOnes = (quint64{1} << 7 * (further + 1)) - 1;
    return (size & allOnes) == allOnes ? 0 : static_cast<qint64>(size & allOnes);
}

qint64 matroskaLength(QIODevice &file) {
    file.skip(takeMatroskaSize(file));
    if (file.read(4) != "\x18\x53\x80\x67")
        return 0;
    const qint64 segment = takeMatroskaSize(file);
    return file.pos() + segment;
}

// A GIF ends in a semicolon, which padding may follow.
qint64 gifLength(QIODevice &file) {
    file.seek(std::max<qint64>(0, file.size() - 512));
    return file.readAll().replace('\0', "").trimmed().endsWith(';') ? 0 : file.size() + 1;
}

// An animated PNG ends in this chunk.
qint64 pngLength(QIODevice &file) {
    file.seek(std::max<qint64>(0, file.size() - 512));
    return file.readAll().contains("IEND") ? 0 : file.size() + 1;
}

// False for an empty one.
bool skipExrText(QIODevice &file) {
    const qint64 start = file.pos();
    while (take<quint8>(file) != 0) {
    }
    return file.pos() > start + 1;
}

// After the attributes comes a table of the places of all chunks, which ends where the first chunk begins.
qint64 exrLength(QIODevice &file) {
    constexpr quint32 tiled = 0x200, deepOrManyParts = 0x1800;
    const auto flags = take<quint32>(file);
    if (flags & deepOrManyParts)
        return 0;
    // A name, a type, a size and a value.
    while (skipExrText(file)) {
        skipExrText(file);
        file.skip(take<quint32>(file));
    }
    qint64 first = std::numeric_limits<qint64>::max(), last = 0;
    while (file.pos() < first) {
        const auto place = take<qint64>(file);
        if (place <= 0 || place >= file.size())
            return file.size() + 1;
        first = std::min(first, place);
        last = std::max(last, place);
    }
    file.seek(last + (flags & tiled ? 16 : 4));
    const auto size = take<quint32>(file);
    return file.pos() + std::max(size, 1U);
}

} // namespace

qint64 declaredLength(QIODevice &file) {
    const QByteArray signature = file.read(4);
    qint64 length = 0;
    if (signature == "RIFF")
        length = riffLength(file);
    else if (signature == "\x1A\x45\xDF\xA3")
        length = matroskaLength(file);
    else if (signature == "v/1\x01")
        length = exrLength(file);
    else if (signature == "GIF8")
        length = gifLength(file);
    else if (signature == "\x89PNG")
        length = pngLength(file);
    file.seek(0);
    return length;
}

} // namespace twinframe
