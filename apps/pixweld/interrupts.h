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

} // namespace cli
