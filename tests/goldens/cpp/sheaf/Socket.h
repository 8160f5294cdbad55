#pragma once

#include <cerrno>
#include <cstdint>
#include <string>

#ifdef _WIN32
#ifdef UE_BUILD_SHIPPING
#include "Windows/AllowWindowsPlatformTypes.h"
#endif
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef UE_BUILD_SHIPPING
#include "Windows/HideWindowsPlatformTypes.h"
#endif
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace sheaf::engine_parts {

/** A TCP connection that never waits. It closes itself when it fails. */
class Socket {
public:
    Socket() = default;
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { Close(); }

    bool IsClosed() const { return handle_ == None; }

    /** `host` is an IPv4 address in digits, since looking a name up could hold the game up. */
    void Open(const std::string& host, int port) {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(static_cast<std::uint16_t>(port));
        handle_ = NewHandle();
        const bool is_address = inet_pton(AF_INET, host.c_str(), &address.sin_addr) == 1;
        if (IsClosed() || !is_address) {
            Close();
            return;
        }
        SwitchOn(IPPROTO_TCP, TCP_NODELAY);
#ifdef SO_NOSIGPIPE
        SwitchOn(SOL_SOCKET, SO_NOSIGPIPE);
#endif
        if (connect(handle_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && !IsOnlyBusy()) {
            Close();
        }
    }

    bool HasConnected() {
        pollfd watched{handle_, POLLOUT, 0};
        if (IsClosed() || PollOnce(watched) <= 0) {
            return false;
        }
        if (watched.revents != POLLOUT) {
            Close();
        }
        return !IsClosed();
    }

    /** These two return how many bytes have gone through. */
    int Write(const char* first, int count) {
#ifdef MSG_NOSIGNAL
        return Checked(send(handle_, first, static_cast<Length>(count), MSG_NOSIGNAL));
#else
        return Checked(send(handle_, first, static_cast<Length>(count), 0));
#endif
    }

    int Read(char* first, int count) { return Checked(recv(handle_, first, static_cast<Length>(count), 0)); }

    void Close() {
        if (!IsClosed()) {
            CloseHandleOf(handle_);
        }
        handle_ = None;
    }

private:
#ifdef _WIN32
    using Handle = SOCKET;
    using Length = int;
    static constexpr Handle None = INVALID_SOCKET;

    static Handle NewHandle() {
        static WSADATA details;
        [[maybe_unused]] static const int started = WSAStartup(MAKEWORD(2, 2), &details);
        const Handle made = socket(AF_INET, SOCK_STREAM, 0);
        u_long never_waits = 1;
        ioctlsocket(made, static_cast<long>(FIONBIO), &never_waits);
        return made;
    }

    static bool IsOnlyBusy() { return WSAGetLastError() == WSAEWOULDBLOCK; }
    static int PollOnce(pollfd& watched) { return WSAPoll(&watched, 1, 0); }
    static void CloseHandleOf(Handle handle) { closesocket(handle); }
#else
    using Handle = int;
    using Length = std::size_t;
    static constexpr Handle None = -1;

    static Handle NewHandle() {
        const Handle made = socket(AF_INET, SOCK_STREAM, 0);
        fcntl(made, F_SETFL, O_NONBLOCK);
        fcntl(made, F_SETFD, FD_CLOEXEC);
        return made;
    }

    static bool IsOnlyBusy() { return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR; }
    static int PollOnce(pollfd& watched) { return poll(&watched, 1, 0); }
    static void CloseHandleOf(Handle handle) { close(handle); }
#endif

    void SwitchOn(int level, int option) const {
        const int on = 1;
        setsockopt(handle_, level, option, reinterpret_cast<const char*>(&on), sizeof on);
    }

    int Checked(std::int64_t count) {
        if (count == 0 || (count < 0 && !IsOnlyBusy())) {
            Close();
        }
        return count > 0 ? static_cast<int>(count) : 0;
    }

    Handle handle_ = None;
};

}  // namespace sheaf::engine_parts
