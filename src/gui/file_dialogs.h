// File dialogs that return at once, so that the picture keeps playing. `chosen` is not called on Cancel.
#pragma once

#include <QMessageBox>

#include <functional>

namespace twinframe {

using PathChosen = std::function<void(const QString &)>;

// "Name (*.a *.b)"
QString nameFilter(const QString &name, const QStringList &extensions);

void askToOpen(QWidget *parent, const QString &title, const QString &filter, const PathChosen &chosen);
void askForFolder(QWidget *parent, const QString &title, const PathChosen &chosen);
void askForPicture(QWidget *parent, const PathChosen &chosen);
// Adds the suggestion's extension to a name without one, and asks before a file is replaced.
void askToSave(QWidget *parent, const QString &title, const QString &filter, const QString &suggestion,
               const PathChosen &chosen);

// `text` has %1 for the file's name.
void confirmReplacing(QWidget *parent, const QString &text, const QString &path, const PathChosen &chosen);

// A warning in plain text, for the caller to connect and open. It deletes itself.
QMessageBox *makeQuestion(QWidget *parent, const QString &title, const QString &text,
                          QMessageBox::StandardButtons buttons);

} // namespace twinframe
