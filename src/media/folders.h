// Folders and numbered sequences. Their files come in natural order: 2 before 10, whatever the letter case
// and the locale.
#pragma once

#include "media/source.h"

namespace twinframe {

void sortNaturally(QStringList &names);

// The paths of a folder's files, without hidden ones and without those of its folders.
QStringList filesInFolder(const QString &folder);
// Those of the paths that end in one of the extensions, in any letter case.
QStringList withExtensions(const QStringList &paths, const QStringList &extensions);

// Whether `name` is like shot_%04d.png or shot_%d.png, and no file is really called that.
bool isSequence(const QString &name);
QStringList filesOfSequence(const QString &pattern);
QString nameInSequence(const QString &pattern, qint64 number);
// The pattern that takes in a picture and its numbered siblings. Empty if it has none.
QString sequenceAround(const QString &path);

// Plays the pictures of a folder or a sequence.
std::unique_ptr<Source> openPictures(tw_context *context, const QString &name);

} // namespace twinframe
