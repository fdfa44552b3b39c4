//! How Throng's bytes travel: encrypted connections and Linux UDP back ends.
