#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <utility>

#include "sheaf/BlackBox.h"
#include "sheaf/Socket.h"

namespace sheaf::engine_parts {

/** Carries the black box's news to Sheaf, and Sheaf's orders back. It keeps trying while Sheaf is not there. */
class Link {
public:
    static Link& Get() {
        static Link link;
        return link;
    }

    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    ~Link() {
        onPause = nullptr;
        End();
    }

    void Begin(int port, std::string host, std::string token) {
        End();
        port_ = port;
        host_ = std::move(host);
        token_ = std::move(token);
        nextTry_ = nextPoll_ = {};
        box_.isOn = true;
        box_.poll = [] { Get().Poll(); };
        Poll();
    }

    void Poll() {
        const Clock::time_point now = Clock::now();
        if (port_ == 0 || now < nextPoll_ || isPolling_) {
            return;
        }
        nextPoll_ = now + Interval;
        if (!box_.isFollowed) {
            TryToConnect(now);
        }
        if (box_.isFollowed) {
            TakeOrders();
        }
        if (box_.isFollowed && box_.news.Size() == 0) {
            box_.Gather(false);
        }
        SendNews();
    }

    /** What is left is sent, if Sheaf takes it within a fifth of a second. */
    void End() {
        if (box_.isFollowed) {
            box_.Gather(true);
        }
        const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(200);
        for (SendNews(); box_.isFollowed && box_.news.Size() > 0 && Clock::now() < deadline; SendNews()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        // Closing with something unread would throw away what is still on its way.
        Receive();
        Drop();
        port_ = 0;
        box_.poll = nullptr;
    }

    bool IsConnected() const { return box_.isFollowed; }

    std::function<void(bool)> onPause;

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds Interval{15};
    static constexpr int MaxFrameBytes = 2097152;

    /** The box is made first, so that it is destroyed last. */
    Link() : box_(BlackBox::Get()) {}

    void TryToConnect(Clock::time_point now) {
        if (now >= nextTry_ && !socket_.HasConnected()) {
            nextTry_ = now + std::chrono::seconds(1);
            socket_.Close();
            socket_.Open(host_, port_);
        }
        if (socket_.HasConnected()) {
            box_.Follow(token_);
        }
    }

    void SendNews() {
        if (box_.isFollowed && written_ < box_.news.Size()) {
            written_ += socket_.Write(box_.news.From(written_), box_.news.Size() - written_);
        }
        if (written_ == box_.news.Size()) {
            box_.news.Cut(0);
            written_ = 0;
        }
        if (box_.isFollowed && socket_.IsClosed()) {
            Drop();
        }
    }

    void Receive() {
        char piece[4096];
        for (int count = 1; count > 0 && box_.isFollowed && orders_.size() < 2 * MaxFrameBytes;) {
            count = socket_.Read(piece, sizeof piece);
            orders_.append(piece, static_cast<std::size_t>(count));
        }
    }

    void TakeOrders() {
        Receive();
        // An order runs the game's code, which may update an NPC, or throw.
        struct Polling {
            bool& flag;
            ~Polling() { flag = false; }
        } polling{isPolling_ = true};
        while (box_.isFollowed && TakeOrder()) {
        }
    }

    /** False until all of one has come. */
    bool TakeOrder() {
        std::size_t at = 1;
        const std::int64_t about = CountAt(at);
        const std::int64_t length = CountAt(at);
        if (length > MaxFrameBytes) {
            Drop();
        }
        if (at + static_cast<std::size_t>(length) > orders_.size()) {
            return false;
        }
        const int order = orders_[0];
        Bytes content;
        content.AddAll(orders_.data() + at, static_cast<int>(length));
        orders_.erase(0, at + static_cast<std::size_t>(length));
        Obey(order, about, content);
        return true;
    }

    /** Leaves `at` past the end where the count has not all come. */
    std::int64_t CountAt(std::size_t& at) const {
        std::int64_t count = 0;
        for (int shift = 0, unit = 128; unit > 127 && shift < 35; shift += 7, at++) {
            unit = at < orders_.size() ? static_cast<unsigned char>(orders_[at]) : 0;
            count |= static_cast<std::int64_t>(unit & 127) << shift;
        }
        return count;
    }

    void Obey(int order, std::int64_t about, Bytes& content) {
        if (order == 64 /* Refusal */) {
            if (Log::sink) {
                Log::sink("Sheaf", "It has refused the connection", std::string(content.From(0), content.From(content.Size())));
            }
            Drop();
            port_ = 0;
        } else if (order == 65 /* Pause */ || order == 66 /* Resume */) {
            SetPaused(order == 65);
        } else if (order > 66) {
            box_.Obey(order, about, content);
        } else {
            Drop();
        }
    }

    void SetPaused(bool isPaused) {
        if (std::exchange(isPaused_, isPaused) != isPaused && onPause) {
            onPause(isPaused);
        }
    }

    /** A game never stays paused for a Sheaf that has gone. */
    void Drop() {
        socket_.Close();
        box_.isFollowed = false;
        box_.news.Cut(0);
        written_ = 0;
        orders_.clear();
        SetPaused(false);
    }

    BlackBox& box_;
    Socket socket_;
    /** 0 while no connection is wanted. */
    int port_ = 0;
    std::string host_;
    std::string token_;
    /** How much of the box's news has gone. */
    int written_ = 0;
    std::string orders_;
    bool isPaused_ = false;
    bool isPolling_ = false;
    Clock::time_point nextPoll_;
    Clock::time_point nextTry_;
};

}  // namespace sheaf::engine_parts
