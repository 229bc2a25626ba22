#include "gui/file_dialogs.h"

#include "media/source.h"

#include <QFileDialog>

namespace twinframe {
namespace {

QFileDialog *makeDialog(QWidget *parent, const QString &title, const QString &filter) {
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters({filter, QFileDialog::tr("All files (*)")});
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    return dialog;
}

} // namespace

QString nameFilter(const QString &name, const QStringList &extensions) {
    return QString("%1 (*.%2)").arg(name, extensions.join(" *."));
}

void askToOpen(QWidget *parent, const QString &title, const QString &filter, const PathChosen &chosen) {
    QFileDialog *dialog = makeDialog(parent, title, filter);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

void askForFolder(QWidget *parent, const QString &title, const PathChosen &chosen) {
    QFileDialog *dialog = makeDialog(parent, title, {});
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

void askForPicture(QWidget *parent, const PathChosen &chosen) {
    askToOpen(parent, QFileDialog::tr("Choose Picture"),
              nameFilter(QFileDialog::tr("Pictures"), Source::imageExtensions()), chosen);
}

void askToSave(QWidget *parent, const QString &title, const QString &filter, const QString &suggestion,
               const PathChosen &chosen) {
    QFileDialog *dialog = makeDialog(parent, title, filter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // The dialog's own question misses a name whose extension was added afterwards.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->selectFile(suggestion);
    const auto complete = [parent, suggestion, chosen](QString path) {
        // "sigma-1.5" has no extension either.
        if (const QString suffix = QFileInfo(path).suffix(); suffix.isEmpty() || suffix.front().isDigit())
            path += '.' + QFileInfo(suggestion).suffix();
        if (QFileInfo::exists(path))
            confirmReplacing(parent, QFileDialog::tr("%1 exists. Replace it?"), path, chosen);
        else
            chosen(path);
    };
    // Queued, so that the dialog has closed before a question opens.
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, complete, Qt::QueuedConnection);
    dialog->open();
}

void confirmReplacing(QWidget *parent, const QString &text, const QString &path, const PathChosen &chosen) {
    QMessageBox *question =
        makeQuestion(parent, QFileDialog::tr("Replace File"), text.arg(QFileInfo(path).fileName()),
                     QMessageBox::Yes | QMessageBox::No);
    question->setDefaultButton(QMessageBox::No);
    QObject::connect(question, &QDialog::finished, parent, [path, chosen](int answer) {
        if (answer == QMessageBox::Yes)
            chosen(path);
    });
    question->open();
}

QMessageBox *makeQuestion(QWidget *parent, const QString &title, const QString &text,
                          QMessageBox::StandardButtons buttons) {
    auto *question = new QMessageBox(QMessageBox::Warning, title, text, buttons, parent);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    return question;
}

} // namespace twinframe
