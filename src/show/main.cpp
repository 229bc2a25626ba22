// Shows the pictures that arrive on standard input, until that ends or the user closes the window. Each is a
// line "WIDTH HEIGHT TITLE" and then its 8-bit BGR pixels.
#include <opencv2/highgui.hpp>

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

constexpr int longestSide = 4096, escapeKey = 27;
constexpr char windowName[] = "Twinframe";

struct Picture {
    cv::Mat pixels;
    std::string title;
};

bool read(Picture &picture) {
    int width = 0, height = 0;
    if (!std::getline(std::cin >> width >> height >> std::ws, picture.title) || std::min(width, height) < 1 ||
        std::max(width, height) > longestSide)
        return false;
    picture.pixels = cv::Mat(height, width, CV_8UC3);
    return bool(std::cin.read(picture.pixels.ptr<char>(), std::streamsize{3} * width * height));
}

} // namespace

int main() {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    std::ios::sync_with_stdio(false);
    std::mutex mutex;
    Picture newest;
    std::atomic<bool> hasEnded = false;
    std::thread reader([&] {
        for (Picture picture; read(picture);) {
            const std::lock_guard lock(mutex);
            newest = picture;
        }
        hasEnded = true;
    });

    for (bool isShown = false, isLast = false; !isLast;) {
        isLast = hasEnded;
        std::unique_lock lock(mutex);
        const Picture picture = std::exchange(newest, {});
        lock.unlock();
        if (!picture.pixels.empty()) {
            cv::namedWindow(windowName, cv::WINDOW_AUTOSIZE | cv::WINDOW_GUI_NORMAL);
            cv::imshow(windowName, picture.pixels);
            cv::setWindowTitle(windowName, picture.title + " - " + windowName);
            isShown = true;
        }
        if (!isShown)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        else if (const int key = cv::waitKey(10); key == escapeKey || key == 'q' ||
                                                  cv::getWindowProperty(windowName, cv::WND_PROP_VISIBLE) < 1)
            break;
    }
    // The reader may be waiting for input, and cannot be woken.
    std::_Exit(EXIT_SUCCESS);
}
