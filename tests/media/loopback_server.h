#pragma once

#include <QString>

#include <atomic>
#include <thread>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace twinframe {

// A stream of small gray frames that needs no encoder.
inline QByteArray rawVideo(int frames) {
    return "YUV4MPEG2 W16 H16 F25:1 Cmono\n" + ("FRAME\n" + QByteArray(16 * 16, 100)).repeated(frames);
}

// Answers every connection to a port of its own on 127.0.0.1 with the same bytes.
class LoopbackServer {
public:
    enum Afterwards { HangsUp, FallsSilent };

    explicit LoopbackServer(QByteArray answer, Afterwards afterwards = HangsUp)
        : answer_(std::move(answer)), afterwards_(afterwards) {
        // FFmpeg would take even a loopback address to a proxy.
        qunsetenv("http_proxy");
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto *general = reinterpret_cast<sockaddr *>(&address);
        if (bind(listener_, general, size) != 0 || listen(listener_, 8) != 0 ||
            getsockname(listener_, general, &size) != 0)
            qFatal("The test's server has no port");
        port_ = ntohs(address.sin_port);
        acceptor_ = std::thread([this] { acceptAll(); });
    }
    Q_DISABLE_COPY_MOVE(LoopbackServer)
    ~LoopbackServer() {
        shutdown(listener_, SHUT_RDWR);
        acceptor_.join();
        close(listener_);
    }

    static QByteArray httpAnswer(const QByteArray &body) {
        return "HTTP/1.1 200 OK\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
    }

    // `start` is such as "http://".
    QString url(const QString &start, const QString &path = {}) const {
        return start + "127.0.0.1:" + QString::number(port_) + path;
    }
    int connections() const { return connections_; }

private:
    void acceptAll() {
        std::vector<std::thread> answering;
        for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0;) {
            ++connections_;
            answering.emplace_back([this, client] { answer(client); });
        }
        for (std::thread &thread : answering)
            thread.join();
    }

    void answer(int client) const {
        send(client, answer_.constData(), size_t(answer_.size()), MSG_NOSIGNAL);
        if (afterwards_ == HangsUp)
            shutdown(client, SHUT_WR);
        // Closing with a request unread would reset the connection.
        for (char request[512]; read(client, request, sizeof request) > 0;) {
        }
        close(client);
    }

    QByteArray answer_;
    Afterwards afterwards_;
    int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), port_ = 0;
    std::atomic<int> connections_ = 0;
    std::thread acceptor_;
};

} // namespace twinframe
