// viewer [PICTURE]: both results and both timings, side by side.
#include "engines.h"

#include <QApplication>
#include <QFileDialog>
#include <QGridLayout>
#include <QImageReader>
#include <QLabel>
#include <QPushButton>

class Window : public QWidget {
public:
    Window() {
        auto *open = new QPushButton("&Open Picture...");
        auto *layout = new QGridLayout(this);
        for (int side = 0; side < 2; ++side) {
            pictures_[side].setFixedSize(560, 360);
            pictures_[side].setAlignment(Qt::AlignCenter);
            pictures_[side].setFrameShape(QFrame::StyledPanel);
            pictures_[side].setWordWrap(true);
            layout->addWidget(&timings_[side], 0, side);
            layout->addWidget(&pictures_[side], 1, side);
        }
        status_.setTextFormat(Qt::PlainText);
        layout->addWidget(&status_, 2, 0);
        layout->addWidget(open, 2, 1, Qt::AlignRight);
        connect(open, &QPushButton::clicked, this, [this] {
            const QString path = QFileDialog::getOpenFileName(this, "Open Picture");
            if (!path.isEmpty())
                load(path);
        });
    }

    void load(const QString &path) {
        QImageReader reader(path);
        reader.setAutoTransform(true);
        const QImage picture = reader.read();
        if (picture.isNull())
            status_.setText(path + ": " + reader.errorString());
        else
            process(picture);
    }

    void process(const QImage &input) {
        const Result cpu = runOnCpu(input), gpu = runOnGpu(input);
        present(0, "CPU", cpu);
        present(1, "GPU", gpu);
        QString text = QString("%1x%2").arg(input.width()).arg(input.height());
        if (cpu.failure.isEmpty() && gpu.failure.isEmpty())
            text += QString(", largest difference %1").arg(largestDifference(cpu.picture, gpu.picture));
        status_.setText(text);
    }

private:
    void present(int side, const QString &name, const Result &result) {
        if (!result.failure.isEmpty()) {
            timings_[side].setText(name);
            pictures_[side].setText(result.failure);
            return;
        }
        timings_[side].setText(QString("%1: %2 ms in all, %3 ms computing")
                                   .arg(name)
                                   .arg(result.totalMs, 0, 'f', 3)
                                   .arg(result.computeMs, 0, 'f', 3));
        pictures_[side].setPixmap(QPixmap::fromImage(
            result.picture.scaled(pictures_[side].size(), Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    }

    QLabel timings_[2], pictures_[2], status_;
};

int main(int argc, char **argv) {
    const QApplication application(argc, argv);
    Window window;
    if (QApplication::arguments().size() > 1)
        window.load(QApplication::arguments().at(1));
    else
        window.process(samplePicture());
    window.show();
    return QApplication::exec();
}
