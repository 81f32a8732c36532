#pragma once

namespace cli {

/// From now on Ctrl-C and its kin end the program at once, unless they are held back.
void handle_interrupts();

/// Holds them back while temporary files exist.
class InterruptsHeld {
public:
    InterruptsHeld();
    InterruptsHeld(const InterruptsHeld&) = delete;
    InterruptsHeld& operator=(const InterruptsHeld&) = delete;
    ~InterruptsHeld();
};

/// Turns them into a request to stop, so that a video or a batch can be wound up, and ends the
/// program after that. The third one ends it at once.
class InterruptsAsRequests {
public:
    InterruptsAsRequests();
    InterruptsAsRequests(const InterruptsAsRequests&) = delete;
    InterruptsAsRequests& operator=(const InterruptsAsRequests&) = delete;
    ~InterruptsAsRequests();
};

bool was_asked_to_stop();
/// For a run that writes only to pipes, whose readers may never come. From now on, the program ends
/// if it neither computes nor notes progress for five seconds after a request to stop.
void end_if_stalled_after_request();
void note_progress();

} // namespace cli
