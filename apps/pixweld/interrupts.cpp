#include "interrupts.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <ctime>
#include <initializer_list>
#include <thread>

namespace cli {
namespace {

// Each side writes its own variable and then reads the other's, so one of them sees both.
std::atomic<int> holders;
std::atomic<int> pending_signal;

std::atomic<bool> takes_requests;
std::atomic<int> requested_by;
std::atomic<int> request_count;
std::atomic<bool> has_progressed;

/// Dying of the signal itself tells a shell to stop its loop as well.
void end_if_due() {
    if (const int signal = pending_signal; signal != 0 && holders == 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

void on_signal(int signal) {
#ifdef _WIN32
    std::signal(signal, on_signal); // There, a handler serves only once.
#endif
    // Two are no sign of impatience: `timeout` signals both its child and the child's group.
    if (takes_requests && ++request_count < 3) {
        requested_by = signal;
        return;
    }
    pending_signal = signal;
    end_if_due();
}

void release() {
    --holders;
    end_if_due();
}

} // namespace

void handle_interrupts() {
#ifdef _WIN32
    const auto interrupts = {SIGINT, SIGTERM, SIGBREAK};
#else
    const auto interrupts = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    std::signal(SIGXFSZ, SIG_IGN); // A write past the limit then fails, and is cleaned up.
#endif
    for (const int signal : interrupts) {
        if (std::signal(signal, on_signal) == SIG_IGN) {
            std::signal(signal, SIG_IGN); // As under nohup.
        }
    }
}

InterruptsHeld::InterruptsHeld() {
    ++holders;
    if (pending_signal != 0) { // Too late to start: the last holder will end the program.
        release();
        while (true) {
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }
}

InterruptsHeld::~InterruptsHeld() { release(); }

InterruptsAsRequests::InterruptsAsRequests() {
#ifdef SIGPIPE
    std::signal(SIGPIPE, SIG_IGN); // A reader that goes away is then an error like any other.
#endif
    takes_requests = true;
}

InterruptsAsRequests::~InterruptsAsRequests() {
    takes_requests = false;
    if (requested_by != 0) {
        on_signal(requested_by);
    }
}

bool was_asked_to_stop() { return requested_by != 0; }

void end_if_stalled_after_request() {
    std::thread([] {
        while (!was_asked_to_stop()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
        // An encoder may take long to drain, but it uses the processor meanwhile.
        for (int idle_seconds = 0; idle_seconds < 5;) {
            const std::clock_t before = std::clock();
            std::this_thread::sleep_for(std::chrono::seconds(1));
            const bool has_computed = std::clock() - before > CLOCKS_PER_SEC / 100;
            idle_seconds = has_progressed.exchange(false) || has_computed ? 0 : idle_seconds + 1;
        }
        pending_signal = requested_by.load();
        end_if_due();
    }).detach();
}

void note_progress() { has_progressed = true; }

} // namespace cli
