//! What is learnt from playing a game: search, simulation and comparison.
