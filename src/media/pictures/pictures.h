// The still formats that have a library, or a writer, of their own. Readers give upright frames.
#pragma once

#include "media/files.h"

#include <csetjmp>

namespace twinframe {

Frame readJpeg(tw_context *context, InputFile &file);
Frame readPng(tw_context *context, InputFile &file);
// Whether it is a PNG of several frames, which FFmpeg reads.
bool isAnimatedPng(QIODevice &file);
bool isTiff(const QByteArray &start);
// Its pages are frames.
std::unique_ptr<Source> openTiff(tw_context *context, const QString &path, const Admission &admit);
bool hasSeveralTiffPages(QIODevice &file);
// Each frame becomes a page.
std::unique_ptr<Sink> openTiffSink(std::unique_ptr<OutputFile> file, qint64 pageCount);

void writeJpeg(const tw_image &image, OutputFile &file);
void writePng(const tw_image &image, OutputFile &file);
void writeNpy(const tw_image &image, OutputFile &file);

// `block` starts with "Exif\0\0". Gives 1 where it states no orientation.
int exifOrientation(const QByteArray &block);

// Runs calls into a C library that reports an error by longjmp, and says whether they came to their end.
// The jump runs no destructors, so `calls` must not hold an object that has one.
template <typename Calls>
bool completes(std::jmp_buf &onError, const Calls &calls) {
    if (setjmp(onError))
        return false;
    calls();
    return true;
}

} // namespace twinframe
