// Calls keep their variables in frames on the heap, so a deep recursion needs no stack.
#pragma once

#include "base.hpp"

struct Frame {
    Frame* caller = nullptr;
    // Which of its own calls it is waiting for, or 0.
    int waiting_for = 0;
    bool is_missing = false;
    // Runs until it calls or ends, and gives the frame that runs next.
    virtual Frame* resume() = 0;
    virtual ~Frame() = default;
};

// The frames that are not in use, linked by `caller`.
template <class Function>
Frame* spare_frames = nullptr;

template <class Function>
Frame* new_frame() {
    static int made = 0;
    if (++made > 2000000) fail("calls are nested too deeply");
    return new Function();
}

template <class Function>
inline Function* begin_call(Frame* caller) {
    Frame* frame = spare_frames<Function> ? spare_frames<Function> : new_frame<Function>();
    spare_frames<Function> = std::exchange(frame->caller, caller);
    frame->waiting_for = 0;
    return static_cast<Function*>(frame);
}

template <class Function>
void end_call(Function* frame) {
    frame->caller = std::exchange(spare_frames<Function>, frame);
}

inline void run_call(Frame* frame) {
    while (frame) frame = frame->resume();
}
