//! Exact scores and fair tournaments for the Labyrinth game.
